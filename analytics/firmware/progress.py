"""How far each version has spread, and how long upgrades take."""

from dataclasses import dataclass
from datetime import datetime

from fleetgauge.analytics.firmware.subjects import require_component
from fleetgauge.analytics.scope import Scope, require_cluster
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build


@dataclass(frozen=True)
class Pod:
    cluster: str
    pod: str | None
    upgrades: int
    is_complete: bool
    """Whether none of its nodes is still on a version that this one replaced there."""
    hours: float | None
    """From its first upgrade's start to its last one's end."""
    node_p50_minutes: float | None
    node_p90_minutes: float | None


@dataclass(frozen=True)
class Rollout:
    component: str
    version: str
    nodes: int
    """Nodes or switches on it at the end of the period."""
    gpus: int | None
    coverage: float | None
    """Their share of those whose version of this component is known."""
    first_seen_at: datetime
    upgrades: int
    timed_upgrades: int
    node_p50_minutes: float | None
    node_p90_minutes: float | None
    timed_pods: int
    pod_p50_hours: float | None
    pod_p90_hours: float | None
    simulated: bool
    pods: list[Pod]


@cached_per_build
def rollouts(
    warehouse: Warehouse, scope: Scope | None = None, component: str | None = None
) -> list[Rollout]:
    """Each version's coverage at the end of the period, and the upgrades to it within the period.

    A pod that is still being upgraded has no time yet, and is left out of the pods' percentiles.
    """
    scope = scope or Scope()
    require_cluster(warehouse, scope.cluster)
    if component is not None:
        require_component(warehouse, component)
    rows = warehouse.rows("from rollouts(?, ?, ?, ?)", [component, *scope.arguments])
    return [Rollout(**row | {"pods": [Pod(**pod) for pod in row["pods"] or []]}) for row in rows]
