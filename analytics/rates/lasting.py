"""Whether the rate of incidents has lately moved to a level that lasts."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

from fleetgauge.analytics.rates.level_changes import Array, find_course
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

NEWS_WEEKS, HISTORY_WEEKS = 13, 39
"""A change is told for so many weeks, and looked for in so many."""
_GPU_HOURS_OF_8K = 8192 * 24


@dataclass(frozen=True)
class Shift:
    """A change of level. `since` is an index into the series of days."""

    since: int
    before: float
    after: float
    is_gradual: bool


@dataclass(frozen=True)
class LastingChange:
    basis: str
    direction: Literal["rose", "fell"]
    since: date
    before_per_8k_per_day: float
    after_per_8k_per_day: float
    """Of incidents. For a gradual change, these are the rates at its start and now."""
    is_gradual: bool


def find_shift(incidents: Array, exposure: Array) -> Shift | None:
    """The last change of level if it is recent, or a steady drift that goes on."""
    course = find_course(incidents, exposure)
    is_news = course.changes and len(incidents) - course.since <= 7 * NEWS_WEEKS
    if not (is_news or course.is_drifting):
        return None
    levels = course.levels(incidents, exposure)
    before = levels[course.since if course.is_drifting else course.since - 1]
    return Shift(course.since, float(before), float(levels[-1]), course.is_drifting)


@cached_per_build
def lasting_change(
    warehouse: Warehouse, scope: Scope, basis: str | None, to_day: date
) -> LastingChange | None:
    """As it was known before `to_day`, from the days that had the last week's clusters."""
    history = replace(scope, from_day=to_day - timedelta(weeks=HISTORY_WEEKS), to_day=to_day)
    every_day, parameters = history.call("reliability", grain="day")
    days = warehouse.sql(
        f"""
        select observed_from as day, incidents, gpu_hours from {every_day}
        where basis = ? and gpu_hours > 0
            and coalesce(unknown_because, '') not in ('doubtful_records', 'little_watched')
        qualify clusters = arg_max(clusters, (date_trunc('week', day), len(clusters))) over ()
        order by day
        """,
        [*parameters, basis],
    )
    shift = find_shift(days["incidents"].to_numpy(float), days["gpu_hours"].to_numpy(float))
    if shift is None or basis is None:
        return None
    return LastingChange(
        basis,
        "rose" if shift.after > shift.before else "fell",
        days["day"].iloc[shift.since].date(),
        shift.before * _GPU_HOURS_OF_8K,
        shift.after * _GPU_HOURS_OF_8K,
        shift.is_gradual,
    )
