"""The inputs of a forecast that the warehouse can supply."""

import math
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
from scipy.special import stdtrit

from fleetgauge.analytics.forecast.inputs import Input
from fleetgauge.analytics.rates.level_changes import find_course
from fleetgauge.analytics.rates.reliability import Note, Reliability, status
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import in_scope, scope_parameters
from fleetgauge.warehouse import Warehouse

_DAYS = f"""
    select day, sum(incidents) as incidents, sum(gpu_hours) as gpu_hours
    from mart_incidents_daily
    where basis = $basis and gpu_hours > 0 and {in_scope("day")}
    group by day order by day
"""
# A job of unknown size counts as a typical one.
_DURATIONS = """
    select name, list(seconds) as seconds, list(weight) as weights, max(gpus) as gpus
    from (
        select *, greatest(coalesce(gpus, median(gpus) over (partition by name)), 1) as weight
        from recovery_durations(?, ?, ?) order by seconds, weight
    )
    group by name
"""


@dataclass(frozen=True)
class Measurements:
    inputs: dict[str, Input] = field(default_factory=dict)
    exposure: Reliability | None = None
    largest_job_gpus: int | None = None
    """Of the jobs whose saves and restarts were timed."""
    simulated: bool = False
    rate_notes: list[Note] = field(default_factory=list)


def measure(warehouse: Warehouse, scope: Scope, job_gpus: int) -> Measurements:
    found = status(warehouse, scope)
    rows = warehouse.rows(_DURATIONS, scope.arguments)
    inputs = {row["name"]: _weighted_mean(row["seconds"], row["weights"]) for row in rows}
    if saves := inputs.get("save_s"):
        inputs["background_s"] = _over_all_saves(inputs.get("background_s"), saves)
    exposed = [figures for figures in found.by_basis if figures.gpu_hours]
    # Bases are never summed, and jobs say more about a job than outages do.
    exposure = min(exposed, key=lambda figures: figures.basis != "allocated", default=None)
    notes = list(found.notes)
    if exposure:
        basis = exposure.basis
        if not scope.from_day and (since := _present_level_since(warehouse, scope, basis)):
            scope = replace(scope, from_day=since)
            exposure = next(row for row in status(warehouse, scope).by_basis if row.basis == basis)
            message = f"The incident rate has changed, so it is measured from {since} on."
            notes.append(Note(None, "rate_changed", message))
        inputs |= _rates(warehouse, scope, job_gpus, basis)
        notes += _doubts(exposure, is_one_of_two=len(exposed) > 1)
    timed = [row["gpus"] for row in rows if row["name"] in ("save_s", "restart_s") and row["gpus"]]
    is_simulated = any(source.simulated for source in warehouse.workspace.sources())
    return Measurements(inputs, exposure, max(timed, default=None), is_simulated, notes)


def _present_level_since(warehouse: Warehouse, scope: Scope, basis: str | None) -> date | None:
    """The day since which the rate has had its present level, or None if it never changed.

    Where it drifts steadily, the last third of the period stands for the present.
    """
    days = warehouse.sql(_DAYS, scope_parameters(scope) | {"basis": basis})
    course = find_course(days["incidents"].to_numpy(float), days["gpu_hours"].to_numpy(float))
    since = (course.since + 2 * len(days)) // 3 if course.is_drifting else course.since
    return days["day"].iloc[since].date() if since else None


def _rates(warehouse: Warehouse, scope: Scope, gpus: int, basis: str | None) -> dict[str, Input]:
    def limits(count: int) -> tuple[float, float]:
        (row,) = warehouse.rows("from count_limits(?, ?, ?, ?)", [count, *scope.arguments])
        return row["fewest"], row["most"]

    query = "from job_incidents(?, ?, ?, ?) where basis = ?"
    (row,) = warehouse.rows(query, [gpus, *scope.arguments, basis])
    hours, count, per_day = row["gpu_hours"], row["growing_incidents"], row["fixed_per_day"]
    fewest, most = limits(count)
    growing = (
        Input(hours / count, "measured", count, hours / most, hours / fewest)
        if count
        else Input(hours / most, "bound", 0, hours / most)
    )
    count = row["fixed_incidents"]
    fewest, most = limits(count)
    fixed = (
        Input(per_day, "measured", count, per_day * fewest / count, per_day * most / count)
        if count
        else Input(0, "measured", 0)
    )
    return {"incident_gpu_hours": growing, "shared_per_day": fixed}


def _weighted_mean(seconds: list[float], gpus: list[float]) -> Input:
    """By GPUs, as large jobs are in question. The limits are Student's, on Kish's sample size."""
    mean = float(np.average(seconds, weights=gpus))
    if len(seconds) < 2:
        return Input(mean, "measured", len(seconds))
    weights = np.array(gpus, float)
    size = float(weights.sum() ** 2 / (weights**2).sum())
    variance = float(np.average((np.array(seconds) - mean) ** 2, weights=weights))
    freedom = max(size - 1, 1)
    margin = float(stdtrit(freedom, 0.975)) * math.sqrt(variance / freedom)
    return Input(mean, "measured", len(seconds), max(mean - margin, 0), mean + margin)


def _over_all_saves(background: Input | None, saves: Input) -> Input:
    """The mean background time over all saves, with a blocking save's counted as zero."""
    if background is None:
        return Input(0, "measured", saves.count)
    share = min((background.count or 0) / (saves.count or 1), 1)
    low, high = (limit and limit * share for limit in (background.low, background.high))
    return Input(background.value * share, "measured", saves.count, low, high)


def _doubts(exposure: Reliability, *, is_one_of_two: bool) -> list[Note]:
    notes = []
    if is_one_of_two:
        message = "The rate leaves out clusters with no job records; choose one with --cluster."
        notes.append(Note(None, "mixed_basis", message))
    if exposure.basis == "in_service":
        message = (
            "With no job records, each unplanned outage counts as an incident that stops a job."
        )
        notes.append(Note(None, "outages_as_incidents", message))
    if count := exposure.unexplained_failures:
        message = (
            f"{count:,} failed or requeued attempt(s) with no evidence are not in the rate, so "
            "the forecast may be too high."
        )
        notes.append(Note(None, "unexplained_failures", message))
    return notes
