"""How figures are put into words, the same in every output. Unknown is never shown as 0."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import Protocol

from fleetgauge.analytics import Finding, Note
from fleetgauge.analytics.rates.reliability import UnknownBecause

UNKNOWN = "unknown"
SIMULATED = "Simulated data: these figures describe no real fleet."
STALE = "The workspace has changed since the last build; run `fleetgauge build`."
BASES = {"allocated": "allocated to jobs", "in_service": "in service", None: "with no exposure"}
UNKNOWN_BECAUSE: dict[UnknownBecause, str] = {
    "little_watched": "most of the period has no fault records; ingest its node events or logs",
    "little_exposure": "there is too little to tell; ingest a longer period",
    "doubtful_records": "flaws in the records may skew the rate either way",
    "hidden_stops": "the records may hide many interruptions",
}


def whole(number: float | None) -> str:
    if number is None:
        return UNKNOWN
    return f"{number:.2g}" if 0 < number < 10 and number != int(number) else f"{number:,.0f}"


def rate(number: float | None) -> str:
    if number is None:
        return UNKNOWN
    return f"{number:.2g}" if 0 < number < 0.01 else f"{number:,.2f}"


def percent(share: float | None, decimals: int = 2) -> str:
    return UNKNOWN if share is None else f"{share:.{decimals}%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def counted_by_kind(nouns: Iterable[str]) -> str:
    """Such as "2 nodes and 1 rack"."""
    return listed([counted(count, noun) for noun, count in sorted(Counter(nouns).items())], most=9)


def no_verdict(because: UnknownBecause) -> str:
    return f"No verdict on the target: {UNKNOWN_BECAUSE[because]}."


class Observed(Protocol):
    @property
    def observed_from(self) -> date: ...
    @property
    def observed_to(self) -> date: ...


def through(first_day: date, after_day: date) -> str:
    """A period's end is excluded, but a reader expects its last day."""
    return f"{first_day} through {after_day - timedelta(days=1)}"


def window(figures: Observed) -> str:
    days = counted((figures.observed_to - figures.observed_from).days, "day")
    return f"{through(figures.observed_from, figures.observed_to)} UTC ({days})"


def group(name: str | None) -> str:
    return name or f"({UNKNOWN})"


def first_names(names: Sequence[str], most: int) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")


def unexplained(count: int) -> str:
    return (
        f"{counted(count, 'failed or requeued attempt')} with no evidence either way, not counted"
    )


def listed(names: Sequence[str], most: int = 4) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def note(found: Note | Finding) -> str:
    return f"Cluster {found.cluster}: {found.message}" if found.cluster else found.message
