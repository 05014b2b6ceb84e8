"""Which nodes and racks were braked or overheating when they were last read."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from fleetgauge.warehouse import Warehouse

_THROTTLED = """
    with readings as (
        from mart_throttling_daily
        where cause in ('power_brake', 'thermal') and is_active is not null
            and cluster = coalesce($cluster::varchar, cluster)
    ),
    latest as (
        from readings
        qualify read_at = max(read_at) over (partition by cluster, node, gpu, cause)
    ),
    -- A GPU that has dropped out of its node's readings is answered for by the others.
    fresh as (
        from latest
        window node_and_cause as (partition by cluster, node, cause)
        qualify read_at > max(read_at) over node_and_cause - interval 1 day and coalesce(
            read_at >= max(case when gpu is null then read_at end) over node_and_cause, true
        )
    ),
    repaired as (
        select cluster, node, max(repaired_at) as repaired_at from fct_repairs group by all
    ),
    by_node as (
        select
            cluster, node, cause,
            coalesce(any_value(rack), any_value(domain)) as rack,
            count(*) filter (where is_bad) as gpus,
            max(read_at) filter (where is_bad) as seen_at,
            max(read_at) as last_read_at,
            min(clock_mhz) filter (where is_bad) as clock_mhz,
            any_value(fresh.platform) as platform
        from (
            select *, is_active and (cause = 'power_brake' or is_abnormal) as is_bad from fresh
        ) as fresh
        left join dim_nodes using (cluster, node)
        left join repaired using (cluster, node)
        where coalesce(repaired_at <= read_at, true)
        group by all
    )
    select
        * exclude (last_read_at),
        count(*) over (
            partition by cluster, rack, cause order by last_read_at
            range between interval 1 day preceding and interval 1 day following
        ) as rack_nodes_read,
        sum((gpus > 0)::int) over (
            partition by cluster, rack, cause order by last_read_at
            range between interval 1 day preceding and interval 1 day following
        ) as rack_nodes_throttled
    from by_node
    qualify gpus > 0
    order by cluster, cause, rack, node
"""


@dataclass(frozen=True)
class Throttled:
    """A node, or a rack that is throttled as a whole, which points at its feed or its cooling."""

    cluster: str
    platform: str | None
    component: str
    place: str
    cause: str
    nodes: list[str]
    gpus: int
    seen_at: datetime
    clock_mhz: float | None
    """The lowest of its GPUs' mean SM clocks while throttled that day."""


def throttled_now(warehouse: Warehouse, cluster: str | None = None) -> list[Throttled]:
    """A later clean reading or a repair clears a node; the mere passing of time doesn't."""
    least = warehouse.workspace.settings().metrics.shared_fault_nodes
    groups: dict[tuple[str, str, str, str], list[dict[str, Any]]] = {}
    for row in warehouse.rows(_THROTTLED, {"cluster": cluster}):
        throttled = row["rack_nodes_throttled"]
        is_shared = row["rack"] and throttled >= max(least, row["rack_nodes_read"] / 2)
        place = ("rack", row["rack"]) if is_shared else ("node", row["node"])
        groups.setdefault((row["cluster"], *place, row["cause"]), []).append(row)
    return [
        Throttled(
            cluster=in_cluster,
            platform=rows[0]["platform"],
            component=component,
            place=name,
            cause=cause,
            nodes=[row["node"] for row in rows],
            gpus=sum(row["gpus"] for row in rows),
            seen_at=max(row["seen_at"] for row in rows),
            clock_mhz=min((row["clock_mhz"] for row in rows if row["clock_mhz"]), default=None),
        )
        for (in_cluster, component, name, cause), rows in groups.items()
    ]
