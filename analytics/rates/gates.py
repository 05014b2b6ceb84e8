"""Whether the headline figures clear a floor, for a script to act on."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from fleetgauge.analytics.rates.reliability import Reliability, Status, UnknownBecause
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.training.ledger import Goodput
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
    unknown_because: UnknownBecause | None = None
    """Where there is a value, but the records can't support it."""
    low: float | None = None
    high: float | None = None
    needs: str | None = None
    """What would settle it, where the range from `low` to `high` holds the floor."""


@dataclass(frozen=True)
class Gate:
    verdict: Verdict
    """`under` if any figure is, else `unknown` if any is unknown or the data is stale."""
    comparisons: list[Comparison]
    stale: list[str]


def gate(
    floors: list[Floor],
    status: Status,
    goodput: Goodput | None,
    stale: list[str],
    clouded: Collection[str] = (),
) -> Gate:
    """Hold each figure's estimate against its floor, on every basis.

    `clouded` names the clusters whose availability may be far too high.
    """
    comparisons = []
    for floor in floors:
        if floor.figure == "goodput":
            comparisons.append(_of_goodput(floor, goodput))
        else:
            on_bases = [_on_basis(floor, figures, clouded) for figures in status.by_basis]
            comparisons += on_bases or [_compared(floor, None, None)]
    verdicts = {comparison.verdict for comparison in comparisons}
    if "under" in verdicts:
        return Gate("under", comparisons, stale)
    return Gate("unknown" if stale or "unknown" in verdicts else "passed", comparisons, stale)


def clouded(warehouse: Warehouse, scope: Scope) -> set[str]:
    """The clusters whose availability in the period may be far too high."""
    query = "select cluster from data_notes(?, ?, ?) where clouds_availability"
    return {row["cluster"] for row in warehouse.rows(query, scope.on_all_platforms().arguments)}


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
    """Why the figures may not cover the whole period. Each cluster is checked by itself."""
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
    silent = "from silent_clusters(?) where ?::date - silent_from > ? order by cluster"
    for row in warehouse.rows(silent, [scope.cluster, end, max_age_days]):
        reasons.append(
            f"Cluster {row['cluster']} has no fault on record from {row['silent_from']} on, "
            "though its other records go on; ingest a newer export, with --as-of if all has "
            "been quiet."
        )
    return reasons


def _of_goodput(floor: Floor, goodput: Goodput | None) -> Comparison:
    if goodput is None:
        return _compared(floor, None, None)
    low, high = goodput.goodput_low, goodput.goodput_high
    verdict: Verdict = (
        "under" if high < floor.least else "unknown" if low < floor.least else "passed"
    )
    needs = goodput.missing_input if verdict == "unknown" else None
    found = Comparison(floor.figure, floor.least, None, goodput.goodput, verdict)
    return replace(found, low=low, high=high, needs=needs)


def _on_basis(floor: Floor, figures: Reliability, clouded: Collection[str]) -> Comparison:
    because = figures.unknown_because
    if floor.figure == "availability":
        found = _compared(floor, figures.basis, figures.availability)
        if found.verdict == "passed" and set(figures.clusters).intersection(clouded):
            return replace(found, verdict="unknown", unknown_because="doubtful_records")
        is_unknown = because == "little_watched"
    else:
        found = _mtbi(floor, figures)
        is_unknown = because not in (None, "hidden_stops")
        # Hidden stops only lower the MTBI, so they can undo a pass and nothing else.
        may_be_under = not figures.is_complete and (figures.mtbi_at_least or 0) < floor.least
        if found.verdict == "passed" and may_be_under and not is_unknown:
            is_unknown, because = True, "hidden_stops"
    return replace(found, verdict="unknown", unknown_because=because) if is_unknown else found


def _mtbi(floor: Floor, figures: Reliability) -> Comparison:
    found = _compared(floor, figures.basis, figures.mtbi_gpu_hours)
    # With no interruption there is no estimate, but enough GPU-hours still clear the floor.
    if found.value is None and (figures.mtbi_low or 0) >= floor.least:
        return replace(found, verdict="passed")
    # One blip that stops every job would otherwise decide alone.
    if found.verdict == "under" and figures.largest_incident > figures.interruptions / 3:
        count = figures.interruptions - figures.largest_incident + 1
        return _compared(floor, figures.basis, (figures.gpu_hours or 0) / count)
    return found


def _compared(floor: Floor, basis: str | None, value: float | None) -> Comparison:
    verdict: Verdict = "unknown" if value is None else "under" if value < floor.least else "passed"
    return Comparison(floor.figure, floor.least, basis, value, verdict)
