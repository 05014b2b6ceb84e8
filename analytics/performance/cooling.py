"""Events of power supplies and cooling, and failure rates by kind of cooling."""

from collections import defaultdict
from dataclasses import dataclass, fields
from datetime import datetime

from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import in_scope, on_platform, platform_parameters
from fleetgauge.warehouse import Warehouse

MOST_EVENTS = 1_000
# An event with no time is in no period.
_EVENTS = f"""(
    from fct_facility_events where {in_scope("occurred_at")} and {on_platform()}
        and (occurred_at is not null or coalesce($from_day::date, $to_day::date) is null)
)"""
_BY_KIND = f"""
    select
        kind, count(*) as events, count(distinct (cluster, place)) as places,
        sum(faults)::bigint as faults, sum(interruptions)::bigint as interruptions,
        sum(gpu_hours_lost) as gpu_hours_lost, max(occurred_at) as last_at
    from {_EVENTS} group by kind order by events desc, kind
"""


@dataclass(frozen=True)
class EventKind:
    kind: str
    events: int
    places: int
    faults: int
    interruptions: int
    gpu_hours_lost: float | None
    last_at: datetime | None


@dataclass(frozen=True)
class FacilityEvent:
    """A row of `fct_facility_events`, which describes each field."""

    occurred_at: datetime | None
    cluster: str
    component: str
    place: str
    kind: str
    interruptions: int
    message: str | None


@dataclass(frozen=True)
class FacilityEvents:
    has_bmc_logs: bool
    by_kind: list[EventKind]
    latest: list[FacilityEvent]


@dataclass(frozen=True)
class CoolingRate:
    """Incidents of every class, with 95% limits that allow for bursts."""

    basis: str | None
    cooling: str
    platform: str | None
    gpu_hours: float | None
    incidents: int
    cooling_incidents: int
    per_8k_per_day: float | None
    per_8k_low: float | None
    per_8k_high: float | None


@dataclass(frozen=True)
class CoolingRates:
    by_cooling: list[CoolingRate]
    within_platform: list[CoolingRate]
    """For the platforms that have several kinds of cooling: the only fair comparison."""
    is_confounded: bool
    """Whether the kinds of cooling differ in their mix of platforms, or that is not known."""
    unplaced_incidents: int
    burst_factor: float
    """The variance of counts that the limits allow for, as a multiple of Poisson's."""


def facility_events(warehouse: Warehouse, scope: Scope | None = None) -> FacilityEvents:
    scope = scope or Scope()
    parameters = platform_parameters(scope)
    latest = (
        f"select {', '.join(field.name for field in fields(FacilityEvent))} from {_EVENTS} "
        f"order by occurred_at desc nulls last, event_id limit {MOST_EVENTS}"
    )
    logs = "from fct_bmc_events where cluster = coalesce(?::varchar, cluster) limit 1"
    return FacilityEvents(
        has_bmc_logs=bool(warehouse.rows(logs, [scope.cluster])),
        by_kind=[EventKind(**row) for row in warehouse.rows(_BY_KIND, parameters)],
        latest=[FacilityEvent(**row) for row in warehouse.rows(latest, parameters)],
    )


def failures_by_cooling(warehouse: Warehouse, scope: Scope | None = None) -> CoolingRates:
    """The kind is the inventory's column `cooling`, or else the platform's in the catalogue."""
    bursts = warehouse.workspace.settings().review.burst_factor
    rows = warehouse.rows(*(scope or Scope()).query("failures_by_cooling", burst_factor=bursts))
    totals: list[CoolingRate] = []
    parts: dict[tuple[str | None, str | None], list[CoolingRate]] = defaultdict(list)
    for row in (row for row in rows if row["cooling"]):
        rate = CoolingRate(**{field.name: row[field.name] for field in fields(CoolingRate)})
        (totals if row["is_total"] else parts[rate.basis, rate.platform]).append(rate)
    return CoolingRates(
        by_cooling=totals,
        within_platform=[
            rate for each in parts.values() if len(each) > 1 and each[0].platform for rate in each
        ],
        is_confounded=any(_mix_differs(each, totals) for each in parts.values()),
        unplaced_incidents=sum(r["incidents"] for r in rows if r["is_total"] and not r["cooling"]),
        burst_factor=bursts,
    )


def _mix_differs(of_platform: list[CoolingRate], totals: list[CoolingRate]) -> bool:
    """Whether a platform's share of the GPU-hours differs by ten points between two kinds."""
    hours = {rate.cooling: rate.gpu_hours or 0 for rate in of_platform}
    shares = [
        hours.get(total.cooling, 0) / total.gpu_hours
        for total in totals
        if total.gpu_hours and total.basis == of_platform[0].basis
    ]
    return len(shares) > 1 and (not of_platform[0].platform or max(shares) - min(shares) > 0.1)
