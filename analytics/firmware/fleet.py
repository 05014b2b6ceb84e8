"""The fleet as a canary's plan needs it: its racks, and its recent rate of incidents."""

from dataclasses import dataclass, field

from fleetgauge.analytics.recorded_faults import RECORDED_FAULTS
from fleetgauge.analytics.scope import require_cluster
from fleetgauge.warehouse import UsageError, Warehouse
from fleetgauge.warehouse.workspace.settings import BURST_FACTOR

_RECENT_DAYS = 90


@dataclass(frozen=True)
class Rack:
    """Where the inventory has no racks, a domain or a node stands in."""

    cluster: str
    name: str
    platform: str | None
    gpus: int
    faults: int = 0


@dataclass(frozen=True)
class Fleet:
    gpus: int
    racks: list[Rack] = field(default_factory=list)
    mtbi: float | None = None
    """GPU-hours per incident."""
    occupancy: float = 1.0
    """The share of installed GPU-hours that count as exposure."""
    simulated: bool = False
    dispersion: float = BURST_FACTOR


_NODES = """
    nodes as (
        select *, (observed_to - $recent_days::int)::timestamp as recent_from
        from dim_nodes left join dim_clusters using (cluster)
        where gpus > 0 and coalesce(cluster = $cluster::varchar, true)
            and ($platform::varchar is null or lower(platform) = lower($platform))
            and (in_service_to is null or in_service_to >= observed_to)
            and coalesce(in_service_from < observed_to, true)
    )
"""
_RACKS = f"""
    with {_NODES},
    recent as (
        select cluster, node, count(*) as faults
        from {RECORDED_FAULTS} inner join nodes using (cluster, node)
        where started_at >= recent_from group by all
    )
    select cluster, coalesce(rack, domain, node) as name, min(platform) as platform,
        sum(gpus)::bigint as gpus, coalesce(sum(faults), 0)::bigint as faults
    from nodes left join recent using (cluster, node)
    group by all
"""
_RATES = f"""
    with {_NODES},
    spans as (
        select kind, basis,
            spans.gpus * epoch(ended_at - greatest(started_at, recent_from)) / 3600 as gpu_hours
        from fct_exposure as spans inner join nodes using (cluster, node)
        where ended_at > recent_from and is_counted
    )
    select
        nullif(sum(if(kind = 'down', -gpu_hours, gpu_hours)) filter (
            if(basis = 'allocated', kind = 'allocated', kind in ('installed', 'down'))
        ), 0) as exposure,
        exposure / (
            select sum(share) from incident_shares() inner join nodes using (cluster, node)
            where occurred_at >= recent_from
        ) as mtbi,
        least(exposure / sum(gpu_hours) filter (kind = 'installed'), 1) as occupancy,
        (select bool_or(simulated) from nodes) as simulated
    from spans
"""


def load_fleet(
    warehouse: Warehouse, cluster: str | None = None, platform: str | None = None
) -> Fleet:
    """The nodes now in service, over the last 90 days of their records."""
    require_cluster(warehouse, cluster)
    parameters = {"cluster": cluster, "platform": platform, "recent_days": _RECENT_DAYS}
    racks = [Rack(**row) for row in warehouse.rows(_RACKS, parameters)]
    if not racks:
        which = f"No GPU of the platform {platform}" if platform else "No GPU"
        raise UsageError(f"{which} is in service; ingest an inventory, or give --gpus.")
    (rates,) = warehouse.rows(_RATES, parameters)
    gpus = sum(rack.gpus for rack in racks)
    (bursts,) = warehouse.rows("from burstiness(only_cluster := ?)", [cluster])
    simulated = bool(rates["simulated"])
    return Fleet(
        gpus, racks, rates["mtbi"], rates["occupancy"], simulated, bursts["week_dispersion"]
    )
