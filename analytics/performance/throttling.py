"""Time and work lost to power caps, power brakes and heat, from `mart_throttling_daily`."""

from dataclasses import dataclass
from datetime import datetime

from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import in_scope, on_platform, platform_parameters
from fleetgauge.warehouse import Warehouse

CAUSES = ("power_cap", "power_brake", "thermal", "hw_slowdown")
MOST_NODES = 1_000
_DAYS = f"(from mart_throttling_daily where {in_scope('day')} and {on_platform()})"
_BY_CAUSE = f"""
    select
        cause,
        count(distinct (cluster, node, gpu)) as gpus,
        count(distinct (cluster, node, gpu)) filter (where is_abnormal) as abnormal_gpus,
        sum(observed_s) / 3600 as observed_gpu_hours,
        sum(throttled_s) / 3600 as throttled_gpu_hours,
        sum(throttled_s) / nullif(sum(observed_s), 0) as share,
        sum(abnormal_s) / 3600 as abnormal_gpu_hours,
        sum(throttled_s * (is_abnormal is null)::int) / 3600 as unjudged_gpu_hours,
        sum(estimated_lost_s) / 3600 as estimated_lost_gpu_hours,
        sum(abnormal_s) filter (where estimated_lost_s is not null) / 3600 as estimated_gpu_hours
    from {_DAYS}
    group by cause
    having cause != 'hw_slowdown' or abnormal_gpus > 0
"""
_BY_NODE = f"""
    select
        cluster, node, cause,
        count(distinct coalesce(gpu, '')) as gpus,
        count(distinct day) as days,
        sum(abnormal_s) / 3600 as throttled_gpu_hours,
        sum(estimated_lost_s) / 3600 as estimated_lost_gpu_hours,
        min(clock_mhz) as clock_mhz,
        max(usual_clock_mhz) as usual_clock_mhz,
        min(limit_w) as limit_w,
        max(usual_limit_w) as usual_limit_w,
        max(last_seen_at) as last_seen_at
    from {_DAYS}
    where is_abnormal
    group by all
    order by round(throttled_gpu_hours, 6) desc nulls last, cluster, node, cause
    limit {MOST_NODES}
"""


@dataclass(frozen=True)
class Cause:
    """Causes can overlap in time. None is "not known"."""

    cause: str
    gpus: int
    abnormal_gpus: int
    observed_gpu_hours: float | None
    throttled_gpu_hours: float | None
    share: float | None
    abnormal_gpu_hours: float | None
    unjudged_gpu_hours: float | None
    """At a power limit that can't be set against its peers'."""
    estimated_lost_gpu_hours: float | None
    """From clocks, on the throttled GPUs alone."""
    estimated_gpu_hours: float | None
    """The part of abnormal_gpu_hours that has clocks, and so an estimate."""


@dataclass(frozen=True)
class ThrottledNode:
    cluster: str
    node: str
    cause: str
    gpus: int
    days: int
    throttled_gpu_hours: float | None
    estimated_lost_gpu_hours: float | None
    clock_mhz: float | None
    usual_clock_mhz: float | None
    limit_w: float | None
    usual_limit_w: float | None
    last_seen_at: datetime | None


@dataclass(frozen=True)
class Throttling:
    gpus_read: int
    gpus_timed: int
    """Those read often enough to tell for how long they were throttled."""
    gpus_judged: int
    """Those for which any cause could be called abnormal or not."""
    gpus_unread: int
    gpus_with_impossible_counters: int
    abnormal_nodes: int
    by_cause: list[Cause]
    slowdown_gpu_hours: dict[str, float]
    """The goodput ledger's `slowdown` by these causes, over whole jobs. Empty with none."""
    nodes: list[ThrottledNode]
    """The MOST_NODES that were abnormally throttled for longest."""


def throttling(warehouse: Warehouse, scope: Scope | None = None) -> Throttling:
    scope = scope or Scope()
    parameters = platform_parameters(scope)
    (coverage,) = warehouse.rows(*scope.query("throttling_coverage"))
    causes = [Cause(**row) for row in warehouse.rows(_BY_CAUSE, parameters)]
    return Throttling(
        **coverage,
        by_cause=sorted(causes, key=lambda each: CAUSES.index(each.cause)),
        slowdown_gpu_hours={
            row["cause"]: row["gpu_hours"]
            for row in warehouse.rows(*scope.query("goodput_causes"))
            if row["bucket"] == "slowdown" and row["cause"] in CAUSES
        },
        nodes=[ThrottledNode(**row) for row in warehouse.rows(_BY_NODE, parameters)],
    )
