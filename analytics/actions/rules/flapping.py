"""A node or network link that keeps going down and coming back, and still did when last seen."""

from collections.abc import Iterator
from typing import Any

from fleetgauge.analytics.actions.action import FABRIC_CLASSES, GAIN_DAYS, Proposal
from fleetgauge.warehouse import Warehouse

_FEWEST_OUTAGES = 3
_FEWEST_LINK_FLAPS = 10
# A hung GPU repeats its error in the log until it is reset, which is no flapping.
_NODES = f"""
    select
        cluster, node, count(*) as flaps, min(failed_at) as first_at, max(failed_at) as seen_at,
        max(ended_at) as back_at, bool_or(is_hardware) as is_hardware,
        arg_min(failure_class, (is_hardware is not true, failed_at)) as failure_class
    from fct_node_failures
    where not is_shared and (is_listed or failure_class in ('network', 'nvlink'))
    group by cluster, node, incident_id
    having flaps >= {_FEWEST_OUTAGES} and coalesce(bool_or(is_hardware), true)
"""
# Its flaps in the day up to the last. Links that drop together point at their switch.
_LINKS = f"""
    with own as (
        from fct_network_flaps
        where node is not null and not is_in_outage
        qualify count(distinct node) over (partition by cluster, date_trunc('minute', occurred_at))
            < $shared_nodes
    ),
    latest as (
        from own
        qualify occurred_at
            > max(occurred_at) over (partition by cluster, node, link) - interval 1 day
    ),
    stops as (
        select cluster, node, link, sum(gpu_hours_lost) as gpu_hours_lost
        from (
            select distinct cluster, node, link, stop_id from latest where is_network_interruption
        )
        inner join (select interruption_id as stop_id, gpu_hours_lost from fct_interruptions)
            using (stop_id)
        group by all
    )
    select
        cluster, node, link, gpu_hours_lost, sum(losses)::bigint as flaps,
        min(occurred_at) as first_at, max(occurred_at) as seen_at, seen_at as back_at
    from latest left join stops using (cluster, node, link)
    group by cluster, node, link, gpu_hours_lost
    having flaps >= {_FEWEST_LINK_FLAPS}
"""
_STILL = """
    with flapping as (from ({}) where cluster = coalesce($cluster::varchar, cluster)),
    -- The records reach at least this far. A cluster's window is in whole days.
    moments as (
        select cluster, (observed_to - 1)::timestamp as moment from dim_clusters
        union all select cluster, greatest(started_at, ended_at) from fct_node_outages
        union all select cluster, watched_to from fct_log_coverage
        union all select cluster, occurred_at from fct_network_flaps
        union all select cluster, started_at from fct_job_attempts
    ),
    present as (
        select cluster, max(moment) as now_at
        from moments semi join flapping using (cluster) group by cluster
    )
    from flapping inner join present using (cluster)
    where epoch(now_at - back_at) <= $hours * 3600 and not exists (
        from fct_repairs as repairs
        where repairs.cluster = flapping.cluster and repairs.node = flapping.node
            and (repaired_at >= seen_at or repaired_at = seen_at::date)
    )
    order by all
"""


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    settings = warehouse.workspace.settings().metrics
    parameters = {"cluster": cluster, "hours": settings.flap_hours}
    for row in warehouse.rows(_STILL.format(_NODES), parameters):
        cause = f"one {row['failure_class']} fault" if row["is_hardware"] else "no known cause"
        yield Proposal(
            row["cluster"],
            row["node"],
            "drain" if row["is_hardware"] else "inspect",
            f"it keeps going down and coming back, for {cause}",
            (f"Down {_how_often(row)}",),
            faults_avoided=1,
            is_urgent=True,
            seen_at=row["seen_at"],
            may_be_fabric=row["failure_class"] in FABRIC_CLASSES,
        )
    parameters["shared_nodes"] = settings.shared_fault_nodes
    for row in warehouse.rows(_STILL.format(_LINKS), parameters):
        yield Proposal(
            row["cluster"],
            row["node"],
            "drain" if row["gpu_hours_lost"] else "inspect",
            "one of its network links keeps flapping",
            (f"{row['link']} went down {_how_often(row)}",),
            gain_gpu_hours=(row["gpu_hours_lost"] or 0) * GAIN_DAYS or None,
            seen_at=row["seen_at"],
        )


def _how_often(row: dict[str, Any]) -> str:
    return (
        f"{row['flaps']:,} times from {row['first_at']:%Y-%m-%d %H:%M} to "
        f"{row['seen_at']:%Y-%m-%d %H:%M} UTC"
    )
