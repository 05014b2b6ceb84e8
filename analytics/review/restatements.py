"""Sets what was published against what the warehouse says now."""

import math
from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from fleetgauge.analytics.review.archive import Edition, Statement
from fleetgauge.analytics.review.weekly import WeekFigures
from fleetgauge.analytics.review.weeks import Week
from fleetgauge.warehouse import Warehouse

_OF_A_BASIS = (
    *("interruptions", "gpu_hours", "per_8k_per_day", "mtbi_gpu_hours"),
    *("gpu_hours_lost", "availability"),
)
_COUNTS = ("interruptions", "class", "owner")
# Half of the last digit that a percentage is shown with. Counts are compared exactly.
_TOLERANCE = 5e-5
_KNOWN = """
    select known_id, interruption_id, correction
    from dim_interruption_ids inner join fct_interruptions using (interruption_id)
    where known_id in (select unnest(?::varchar[]))
"""


@dataclass(frozen=True)
class Restated:
    """`name` is a headline figure's, or `class` or `owner` with the count of one `part`."""

    basis: str | None
    name: str
    part: str | None
    published: float | None
    now: float | None


@dataclass(frozen=True)
class Restatement:
    week: Week
    published_at: datetime
    was_unfinished: bool
    figures: list[Restated]
    reasons: dict[str, int]
    """How many interruptions were `added`, `dropped`, `reattributed` or `corrected` by hand."""


def figures_of(week: WeekFigures) -> dict[str, float | None]:
    """Keyed `basis/name` or `basis/name/part`, where the basis may be empty."""
    figures: dict[str, float | None] = {}
    for basis, own in week.by_basis.items():
        named = {name: getattr(own, name) for name in _OF_A_BASIS}
        named |= {f"class/{name}": count for name, count in own.by_class.items()}
        named |= {f"owner/{name}": count for name, count in own.by_owner.items()}
        figures |= {f"{basis or ''}/{name}": value for name, value in named.items()}
    if week.goodput:
        figures["/goodput"] = week.goodput.goodput
    if week.throughput:
        figures["/effective_tflops_per_gpu"] = week.throughput.tflops_per_gpu
        figures["/effective_tokens_per_gpu_s"] = week.throughput.tokens_per_gpu_s
    if week.occupancy:
        figures["/occupancy"] = week.occupancy.occupancy
    return figures


def state(warehouse: Warehouse, week: Week, cluster: str | None, figures: WeekFigures) -> Statement:
    rows = warehouse.rows(
        "select interruption_id, failure_class, owner from counted_interruptions(?, ?, ?) "
        "order by 1",
        week.scope(cluster).arguments,
    )
    causes = {row["interruption_id"]: (row["failure_class"], row["owner"]) for row in rows}
    return Statement(figures=figures_of(figures), interruptions=causes)


def differences(old: dict[str, float | None], new: dict[str, float | None]) -> list[Restated]:
    found = []
    for key in new | old:
        basis, name, *part = key.split("/", 2)
        # A class that a week lacks had none; any other figure that it lacks is not known.
        before, now = (
            side.get(key, 0 if part and f"{basis}/interruptions" in side else None)
            for side in (old, new)
        )
        tolerance = 0 if name in _COUNTS else _TOLERANCE
        if before != now and (
            before is None or now is None or not math.isclose(before, now, rel_tol=tolerance)
        ):
            found.append(Restated(basis or None, name, next(iter(part), None), before, now))
    return sorted(found, key=lambda figure: figure.part is not None)


def of_record(editions: list[Edition]) -> Edition:
    """The edition that a meeting saw: the first after the week's end, or else the latest.

    Were it always the latest, a cron job that issues a week again would hide every restatement.
    """
    return next((edition for edition in editions if edition.had_ended), editions[-1])


def last_told(
    published: dict[Week, list[Edition]], before: Week
) -> dict[Week, tuple[Edition, Statement]]:
    """The latest statement of each week's figures, in the reviews of the weeks before `before`."""
    told = {}
    for week in sorted(week for week in published if week < before):
        edition = of_record(published[week])
        told[week] = edition, edition.statement
        told |= {Week.parse(name): (edition, said) for name, said in edition.restated.items()}
    return told


def restatement(
    warehouse: Warehouse, week: Week, edition: Edition, old: Statement, new: Statement
) -> Restatement:
    rows = warehouse.rows(_KNOWN, [list(old.interruptions | new.interruptions)])
    # An interruption's id can change as evidence arrives, and it is then still the same one.
    current = {row["known_id"]: row["interruption_id"] for row in rows}
    corrected = {
        row["interruption_id"] for row in rows if row["correction"] not in (None, "disputed")
    }
    before = {current.get(known, known): cause for known, cause in old.interruptions.items()}
    reasons = Counter[str]()
    for each in before | new.interruptions:
        was, now = before.get(each), new.interruptions.get(each)
        if was != now:
            by_data = "added" if was is None else "dropped" if now is None else "reattributed"
            reasons["corrected" if was and each in corrected else by_data] += 1
    was_unfinished = old is edition.statement and not edition.had_ended
    figures = differences(old.figures, new.figures)
    return Restatement(week, edition.issued_at, was_unfinished, figures, dict(reasons))


def says_the_same(one: Edition, other: Edition) -> bool:
    return (
        one.had_ended == other.had_ended
        and one.restated.keys() == other.restated.keys()
        and not differences(one.statement.figures, other.statement.figures)
        and not any(
            differences(said.figures, other.restated[name].figures)
            for name, said in one.restated.items()
        )
    )
