"""Swings of the GPUs' load by rack and cluster, from `mart_power_swings_daily`."""

from dataclasses import dataclass
from datetime import datetime

from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import in_scope, on_platform, platform_parameters
from fleetgauge.warehouse import Warehouse

_SWINGS = f"""
    select
        cluster, level, name,
        max(gpus) as gpus,
        sum(observed_s) / 3600 as observed_hours,
        max(tick_s) as tick_s,
        sum(mean_w * observed_s) / sum(observed_s) as mean_w,
        max(peak_w) as peak_w,
        max(swing_w) as swing_w,
        first(swing_at order by swing_w desc, day) as swing_at,
        max(ramp_up_w_per_s) as ramp_up_w_per_s,
        max(ramp_down_w_per_s) as ramp_down_w_per_s
    from mart_power_swings_daily
    where {in_scope("day")} and {on_platform()}
    group by all
    order by level, max(swing_w) desc, cluster, name
"""


@dataclass(frozen=True)
class Swing:
    """The extremes of one rack or cluster over a period, of its sampled GPUs alone."""

    cluster: str
    level: str
    name: str
    gpus: int
    observed_hours: float
    tick_s: int
    """The coarsest sampling of any day. Nothing faster is seen, so ramps are lower bounds."""
    mean_w: float
    peak_w: float
    swing_w: float
    swing_at: datetime
    ramp_up_w_per_s: float
    ramp_down_w_per_s: float


def load_swings(warehouse: Warehouse, scope: Scope | None = None) -> list[Swing]:
    """Clusters, then racks, each with the largest swing first."""
    return [Swing(**row) for row in warehouse.rows(_SWINGS, platform_parameters(scope or Scope()))]
