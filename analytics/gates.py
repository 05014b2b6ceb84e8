"""Whether the headline figures clear a floor, for a script to act on."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from fleetgauge.analytics.ledger import Goodput
from fleetgauge.analytics.reliability import Reliability, Status
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse

Figure = Literal["mtbi", "availability", "goodput"]
Verdict = Literal["passed", "under", "unknown"]


@dataclass(frozen=True)
class Floor:
    figure: Figure
    least: float
    """GPU-hours for MTBI, else a fraction."""


@dataclass(frozen=True)
class Comparison:
    figure: Figure
    least: float
    basis: str | None
    value: float | None
    verdict: Verdict


@dataclass(frozen=True)
class Gate:
    verdict: Verdict
    """`under` if any figure is, else `unknown` if any is unknown or the data is stale."""
    comparisons: list[Comparison]
    stale: list[str]


def gate(floors: list[Floor], status: Status, goodput: Goodput | None, stale: list[str]) -> Gate:
    """Hold each figure's estimate against its floor, on every basis."""
    comparisons = []
    for floor in floors:
        if floor.figure == "goodput":
            comparisons.append(_compared(floor, None, goodput.goodput if goodput else None))
        else:
            on_bases = [_on_basis(floor, figures) for figures in status.by_basis]
            comparisons += on_bases or [_compared(floor, None, None)]
    verdicts = {comparison.verdict for comparison in comparisons}
    if "under" in verdicts:
        return Gate("under", comparisons, stale)
    return Gate("unknown" if stale or "unknown" in verdicts else "passed", comparisons, stale)


def records_end(warehouse: Warehouse, scope: Scope) -> dict[str, date]:
    """Cluster → the day after its last record, whatever the scope's period."""
    rows = warehouse.rows(
        "select cluster, observed_to from dim_clusters where observed_to is not null "
        "and cluster = coalesce(?::varchar, cluster) order by cluster",
        [scope.cluster],
    )
    return {row["cluster"]: row["observed_to"] for row in rows}


def staleness(
    warehouse: Warehouse, scope: Scope, status: Status, today: date, max_age_days: int
) -> list[str]:
    """Why the figures may not be those of the whole period. A live cluster hides no dead one."""
    reasons = [note.message for note in status.notes if note.note.startswith("dead_feed:")]
    if not warehouse.is_current():
        reasons.append("The build lags behind the workspace; run `fleetgauge build`.")
    end = min(scope.to_day or today, today)
    for cluster, after_last in records_end(warehouse, scope).items():
        if (days := (end - after_last).days) > max_age_days:
            reasons.append(
                f"Cluster {cluster} has no record from {after_last} on, which leaves out {days:,} "
                f"days; ingest newer ones, or give --to {after_last}, a larger --max-age-days or "
                "another --cluster."
            )
    return reasons


def _on_basis(floor: Floor, figures: Reliability) -> Comparison:
    if floor.figure == "availability":
        return _compared(floor, figures.basis, figures.availability)
    # With no interruption there is no estimate, but enough GPU-hours still clear the floor.
    if figures.mtbi_gpu_hours is None and (figures.mtbi_low or 0) >= floor.least:
        return Comparison(floor.figure, floor.least, figures.basis, None, "passed")
    return _compared(floor, figures.basis, figures.mtbi_gpu_hours)


def _compared(floor: Floor, basis: str | None, value: float | None) -> Comparison:
    verdict: Verdict = "unknown" if value is None else "under" if value < floor.least else "passed"
    return Comparison(floor.figure, floor.least, basis, value, verdict)
