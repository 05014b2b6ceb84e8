"""Power and cooling as a whole: what `fleetgauge performance power` shows."""

from dataclasses import dataclass

from fleetgauge.analytics.performance.cooling import (
    CoolingRates,
    FacilityEvents,
    facility_events,
    failures_by_cooling,
)
from fleetgauge.analytics.performance.swings import Swing, load_swings
from fleetgauge.analytics.performance.throttled_now import Throttled, throttled_now
from fleetgauge.analytics.performance.throttling import Throttling, throttling
from fleetgauge.analytics.scope import Scope, is_simulated, require_cluster, require_platform
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build


@dataclass(frozen=True)
class Power:
    simulated: bool
    throttled_now: list[Throttled]
    """As of the newest records, whatever the period."""
    throttling: Throttling
    swings: list[Swing]
    events: FacilityEvents
    cooling: CoolingRates


@cached_per_build
def power_and_cooling(warehouse: Warehouse, scope: Scope | None = None) -> Power:
    scope = scope or Scope()
    require_cluster(warehouse, scope.cluster)
    require_platform(warehouse, scope)
    now = throttled_now(warehouse, scope.cluster)
    return Power(
        simulated=is_simulated(warehouse, scope.cluster),
        throttled_now=[each for each in now if scope.platform in (None, each.platform)],
        throttling=throttling(warehouse, scope),
        swings=load_swings(warehouse, scope),
        events=facility_events(warehouse, scope),
        cooling=failures_by_cooling(warehouse, scope),
    )
