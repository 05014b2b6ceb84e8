"""All that `fleetgauge performance throughput` shows."""

from dataclasses import dataclass

from fleetgauge.analytics.performance.throughput import effects
from fleetgauge.analytics.performance.throughput.comparison import (
    RunComparison,
    suggested_comparisons,
)
from fleetgauge.analytics.performance.throughput.effects import Scaling, SpreadCost, VersionChange
from fleetgauge.analytics.performance.throughput.paces import Pace, paces
from fleetgauge.analytics.scope import Scope, is_simulated, require_cluster, require_platform
from fleetgauge.analytics.training.effective import EffectiveThroughput, effective_throughput
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build


@dataclass(frozen=True)
class Gap:
    """What some runs lack for an MFU."""

    missing: str
    """`gpus`, `tokens`, `flops`, `platform`, `precision`, `peak`, or `over_peak`."""
    runs: int
    platform: str | None
    """With `precision`, for the last two alone."""
    precision: str | None


@dataclass(frozen=True)
class Assumption:
    run_id: str
    assumption: str


@dataclass(frozen=True)
class ThroughputReport:
    simulated: bool
    effective: EffectiveThroughput | None
    runs: list[Pace]
    platforms: list[Pace]
    software: list[Pace]
    comparisons: list[RunComparison]
    version_changes: list[VersionChange]
    scaling: list[Scaling]
    spread: list[SpreadCost]
    gaps: list[Gap]
    assumptions: list[Assumption]


@cached_per_build
def throughput(warehouse: Warehouse, scope: Scope | None = None) -> ThroughputReport:
    """The pace of the attempts that ran in a period, and what changes it."""
    scope = scope or Scope()
    require_cluster(warehouse, scope.cluster)
    # A log can name a platform that no inventory has.
    if not warehouse.rows(
        "from fct_attempt_throughput where platform = ? limit 1", [scope.platform]
    ):
        require_platform(warehouse, scope)
    runs, attempts = paces(warehouse, "run", scope), effects.load_attempts(warehouse, scope)
    call, parameters = scope.call("timed_attempts")
    assumptions = warehouse.rows(
        "from (select distinct run_id, unnest([gpus_assumption, platform_assumption]) "
        f"as assumption from {call}) where assumption is not null order by all",
        parameters,
    )
    return ThroughputReport(
        is_simulated(warehouse, scope.cluster),
        effective_throughput(warehouse, scope),
        runs,
        paces(warehouse, "platform", scope),
        paces(warehouse, "software", scope),
        suggested_comparisons(runs),
        effects.version_changes(attempts),
        effects.scaling(attempts),
        effects.spread_costs(attempts),
        [Gap(**row) for row in warehouse.rows(*scope.query("mfu_gaps"))],
        [Assumption(**row) for row in assumptions],
    )
