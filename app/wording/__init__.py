"""How figures are put into words, the same in every output. Unknown is never shown as 0."""

from datetime import date, timedelta
from typing import Protocol

from fleetgauge.analytics import Downtime, Finding, Note, Reliability

UNKNOWN = "unknown"
SIMULATED = "Simulated data: these figures describe no real fleet."
STALE = "The workspace has changed since the last build; run `fleetgauge build`."
BASES = {"allocated": "allocated to jobs", "in_service": "in service", None: "with no exposure"}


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


def mtbi_interval(low: float | None, high: float | None) -> str:
    if low is None:
        return UNKNOWN
    return f"at least {whole(low)}" if high is None else f"{whole(low)} to {whole(high)}"


def rate_interval(low: float | None, high: float | None) -> str:
    return UNKNOWN if low is None else f"{rate(low)} to {rate(high)}"


def answer(figures: Reliability) -> str:
    """The one sentence to read first."""
    if figures.mtbi_low is None:
        return f"{counted(figures.interruptions, 'interruption')}, but no GPU-hours, so no MTBI."
    if figures.mtbi_gpu_hours is None:
        found = f"No interruption in {whole(figures.gpu_hours)} GPU-hours"
    else:
        found = f"One interruption every {whole(figures.mtbi_gpu_hours)} GPU-hours"
    target = figures.target_mtbi_gpu_hours
    if figures.mtbi_low >= target:
        verdict = "better than"
    elif figures.mtbi_high is not None and figures.mtbi_high < target:
        verdict = "worse than"
    else:
        verdict = "too few events to tell this from"
    return f"{found}: {verdict} the target MTBI of {whole(target)}."


class Observed(Protocol):
    @property
    def observed_from(self) -> date: ...
    @property
    def observed_to(self) -> date: ...


def window(figures: Observed) -> str:
    days = (figures.observed_to - figures.observed_from).days
    last_day = figures.observed_to - timedelta(days=1)
    return f"{figures.observed_from} through {last_day} UTC ({counted(days, 'day')})"


def unexplained(count: int) -> str:
    return (
        f"{counted(count, 'failed or requeued attempt')} with no evidence either way, not counted"
    )


def faults(downtime: Downtime) -> str:
    text = f"{downtime.faults:,} on {counted(downtime.nodes_with_faults, 'node')}"
    instant = downtime.zero_length_faults
    return f"{text} ({instant:,} of zero length)" if instant else text


def outages(downtime: Downtime) -> str:
    text = f"{downtime.outages:,}"
    if downtime.planned_outages:
        text += f" ({downtime.planned_outages:,} planned)"
    days = downtime.node_days_down
    return text if days is None else f"{text}, {days:,.2f} node-days down"


def nodes_down(downtime: Downtime) -> str:
    if downtime.nodes_down_share is None:
        return f"{UNKNOWN}: it needs an inventory, and the end of each outage"
    return (
        f"{percent(downtime.nodes_down_share)} on average, {downtime.nodes_down_p99:,} at the 99th "
        f"percentile of time, {downtime.nodes_down_max:,} at most"
    )


def note(found: Note | Finding) -> str:
    return f"Cluster {found.cluster}: {found.message}" if found.cluster else found.message
