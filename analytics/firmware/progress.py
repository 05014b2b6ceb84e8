"""How far each version has spread, and how long upgrades take."""

from dataclasses import dataclass
from datetime import datetime

from fleetgauge.analytics.firmware.subjects import require_component
from fleetgauge.analytics.scope import Scope, require_cluster
from fleetgauge.analytics.scope_sql import scope_parameters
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


_ROLLOUTS = """
    with history as (
        select history.* exclude (version), pod, gpus, coalesce(simulated, false) as simulated,
            min(version) over (partition by component, lower(version)) as version,
            coalesce(valid_to >= $to_day::timestamp, valid_to is null)
                and (in_service_to is null or in_service_to >= least($to_day::date, observed_to))
                as is_current,
            (previous_version is not null or started_at is not null)
                and coalesce(valid_from >= $from_day::timestamp, true) as is_upgrade,
            if(is_upgrade, epoch(installed_at - started_at) / 60, null) as minutes
        from fct_firmware_history as history
        left join dim_nodes using (cluster, node)
        left join dim_clusters using (cluster)
        where coalesce(cluster = $cluster::varchar, true)
            and coalesce(component = lower($component::varchar), true)
            and coalesce(valid_from < $to_day::timestamp, true)
    ),
    running as (
        select cluster, pod, component, list(distinct lower(version)) as versions
        from history where is_current group by all
    ),
    touched as (
        select cluster, pod, component, version, count(*) as upgrades,
            list(distinct lower(previous_version)) as replaced,
            -- A sighting does not say when the upgrade was made.
            if(bool_and(basis = 'installed'),
                nullif(epoch(max(installed_at) - min(coalesce(started_at, installed_at))), 0),
                null) / 3600 as hours,
            quantile_cont(minutes, 0.5) as node_p50_minutes,
            quantile_cont(minutes, 0.9) as node_p90_minutes
        from history where is_upgrade group by all
    ),
    pods as (
        select touched.*, not coalesce(list_has_any(replaced, versions), false) as is_complete,
            if(is_complete and touched.pod is not null, hours, null) as whole_hours
        from touched
        left join running on running.cluster = touched.cluster
            and running.pod is not distinct from touched.pod
            and running.component = touched.component
    ),
    by_pod as (
        select component, version, count(whole_hours) as timed_pods,
            quantile_cont(whole_hours, 0.5) as pod_p50_hours,
            quantile_cont(whole_hours, 0.9) as pod_p90_hours,
            list({cluster: cluster, pod: pod, upgrades: upgrades, is_complete: is_complete,
                hours: hours, node_p50_minutes: node_p50_minutes,
                node_p90_minutes: node_p90_minutes} order by cluster, pod) as pods
        from pods group by all
    ),
    by_node as (
        select component, version, count(*) filter (is_current) as nodes,
            sum(gpus * is_current::int)::bigint as gpus, min(valid_from) as first_seen_at,
            count(*) filter (is_upgrade) as upgrades, count(minutes) as timed_upgrades,
            quantile_cont(minutes, 0.5) as node_p50_minutes,
            quantile_cont(minutes, 0.9) as node_p90_minutes, bool_or(simulated) as simulated
        from history group by all
    )
    select * replace (coalesce(timed_pods, 0) as timed_pods),
        nodes / nullif(sum(nodes) over (partition by component), 0) as coverage
    from by_node left join by_pod using (component, version)
    order by component, first_seen_at, version
"""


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
    rows = warehouse.rows(_ROLLOUTS, scope_parameters(scope) | {"component": component})
    return [Rollout(**row | {"pods": [Pod(**pod) for pod in row["pods"] or []]}) for row in rows]
