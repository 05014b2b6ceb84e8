"""A period's last seven days against the seven before, and which classes made the difference."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from fleetgauge.analytics.rates.reliability import reliability_by
from fleetgauge.analytics.review.noise import Change, Count, rate_change
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

_WEEK = timedelta(days=7)


@dataclass(frozen=True)
class Week:
    from_day: date
    to_day: date
    interruptions: int
    gpu_hours: float
    per_8k_per_day: float


@dataclass(frozen=True)
class Driver:
    """The changes of all classes sum to that of the whole rate."""

    failure_class: str
    before: int
    latest: int
    per_8k_change: float


@dataclass(frozen=True)
class RecentChange:
    before: Week
    latest: Week
    change: Change
    drivers: list[Driver]
    """The largest rise first."""


@cached_per_build
def recent_change(
    warehouse: Warehouse, scope: Scope, basis: str | None, to_day: date
) -> RecentChange | None:
    """The seven days before `to_day`, or None unless they and the seven before have a verdict."""
    spans = [
        replace(scope, from_day=to_day - n * _WEEK, to_day=to_day - (n - 1) * _WEEK) for n in (2, 1)
    ]
    before, latest = (_week(warehouse, span, basis) for span in spans)
    if before is None or latest is None:
        return None
    then, now = (
        {str(g.name): g for g in reliability_by(warehouse, "class", span) if g.basis == basis}
        for span in spans
    )
    drivers = []
    for name in sorted(then.keys() | now.keys()):
        seen = [week[name].interruptions if name in week else 0 for week in (then, now)]
        rates = [(week[name].per_8k_per_day or 0) if name in week else 0 for week in (then, now)]
        drivers.append(Driver(name, seen[0], seen[1], rates[1] - rates[0]))
    drivers.sort(key=lambda driver: -driver.per_8k_change)
    settings = warehouse.workspace.settings().review
    counts = _counts(warehouse, scope, basis, to_day, settings.noise_weeks + 2)
    change = rate_change(counts, settings.burst_factor)
    return RecentChange(before, latest, change, drivers)


def _week(warehouse: Warehouse, span: Scope, basis: str | None) -> Week | None:
    for row in warehouse.rows(*span.query("reliability")):
        if row["basis"] == basis and row["verdict"] != "unknown":
            days = row["observed_from"], row["observed_to"]
            return Week(*days, row["interruptions"], row["gpu_hours"], row["per_8k_per_day"])
    return None


def _counts(
    warehouse: Warehouse, scope: Scope, basis: str | None, to_day: date, length: int
) -> list[Count | None]:
    """Earlier weeks show how much the rate moves by itself."""
    history = replace(scope, from_day=to_day - length * _WEEK, to_day=to_day)
    days, parameters = history.call("reliability", grain="day")
    rows = warehouse.rows(
        "select (?::date - observed_to) // 7 as ago, sum(interruptions), sum(incident_squares), "
        f"sum(gpu_hours) from {days} where basis = ? group by ago",
        [to_day, *parameters, basis],
    )
    weeks = {row.pop("ago"): Count(*row.values()) for row in rows}
    return [weeks.get(ago) for ago in reversed(range(length))]
