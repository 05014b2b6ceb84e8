"""Loads occupancy, stranded GPUs and the spread of jobs, from the macros that dbt stores."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from fleetgauge.analytics.rates.reliability import Note, notes_on
from fleetgauge.analytics.scope import Scope, require_cluster
from fleetgauge.warehouse import Warehouse

if TYPE_CHECKING:
    import pandas as pd

_MOST_UNSAID = 0.005


@dataclass(frozen=True)
class Spread:
    """The attempts on several nodes that would have fitted in `fewest_blocks`."""

    fewest_blocks: int
    attempts: int
    gpu_hours: float | None
    mean_blocks: float
    most_blocks: int
    scattered_share: float
    """Of the attempts, those that took more blocks than the fewest."""


@dataclass(frozen=True)
class Occupancy:
    """One cluster's figures, as mart_occupancy_daily describes them. None is "not known"."""

    cluster: str
    simulated: bool
    observed_from: date
    observed_to: date
    occupancy: float | None
    target_occupancy: float
    lowest_day: float | None
    highest_day: float | None
    days_on_target: int | None
    in_service_gpu_hours: float | None
    allocated_gpu_hours: float
    standby_gpu_hours: float
    out_of_service_gpu_hours: float | None
    idle_gpu_hours: float | None
    stranded_gpu_hours: float | None
    sliced_gpu_hours: float | None
    stranded_share: float | None
    spread: list[Spread]


@dataclass(frozen=True)
class OccupancyReport:
    clusters: list[Occupancy]
    notes: list[Note]


def occupancy(warehouse: Warehouse, scope: Scope | None = None) -> OccupancyReport:
    """The figures of `fleetgauge occupancy`, for each cluster that has job records."""
    scope = scope or Scope()
    require_cluster(warehouse, scope.cluster)
    spread: dict[str, list[Spread]] = {}
    for row in warehouse.rows("from job_spread(?, ?, ?)", scope.arguments):
        spread.setdefault(row.pop("cluster"), []).append(Spread(**row))
    clusters = [
        Occupancy(**row, spread=spread.get(row["cluster"], []))
        for row in warehouse.rows("from occupancy(?, ?, ?)", scope.arguments)
    ]
    if not clusters:
        message = (
            "There are no job records in this period. Occupancy needs them (from sacct, or a jobs "
            "table), with an inventory and fault records."
        )
        return OccupancyReport([], [Note(scope.cluster, "no_jobs", message)])
    shown = {None, *(figures.cluster for figures in clusters)}
    notes = [note for note in notes_on(warehouse, scope) if note.cluster in shown]
    for figures in clusters:
        period = (figures.cluster, figures.observed_from, figures.observed_to)
        notes += filter(None, (partly_recorded(warehouse, *period), _out_of_service(figures)))
    return OccupancyReport(clusters, notes)


def partly_recorded(
    warehouse: Warehouse, cluster: str, from_day: date, to_day: date
) -> Note | None:
    """Warns where the job records cover only part of the period, whose rest then looks idle."""
    (row,) = warehouse.rows(
        "select greatest(min(started_at), $from_day::timestamp) as first, "
        "least(max(counted_until), $to_day::timestamp) as last "
        "from fct_job_attempts where cluster = $cluster and started_at is not null",
        {"cluster": cluster, "from_day": from_day, "to_day": to_day},
    )
    missing = 1 - (row["last"] - row["first"]) / (to_day - from_day)
    if not _MOST_UNSAID < missing < 1:
        return None
    message = (
        f"Jobs are on record only from {row['first']:%Y-%m-%d %H:%M} to "
        f"{row['last']:%Y-%m-%d %H:%M} UTC. The other {missing:.1%} of the period counts as idle, "
        "so occupancy may read too low; keep to whole days with --from and --to."
    )
    return Note(cluster, "partly_recorded", message)


def occupancy_by_day(warehouse: Warehouse, figures: Occupancy) -> pd.DataFrame:
    """The rows of mart_occupancy_daily behind one cluster's figures."""
    return warehouse.sql(
        "from mart_occupancy_daily where cluster = ? and day >= ? and day < ? order by day",
        [figures.cluster, figures.observed_from, figures.observed_to],
    )


def _out_of_service(figures: Occupancy) -> Note | None:
    hours = figures.out_of_service_gpu_hours or 0
    if hours <= _MOST_UNSAID * figures.allocated_gpu_hours:
        return None
    message = (
        f"Jobs held {hours:,.0f} GPU-hours on nodes that were down, not in the inventory or "
        "already full, so occupancy reads too high."
    )
    return Note(figures.cluster, "held_out_of_service", message)
