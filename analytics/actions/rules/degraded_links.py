"""A node, or a rack's cable cartridge or switch tray, with NVLinks that have been bad lately."""

from collections.abc import Iterator
from typing import Any

from fleetgauge.analytics.actions.action import FABRIC_CLASSES, GAIN_DAYS, Proposal
from fleetgauge.analytics.hardware.links import SHARED_PARTS
from fleetgauge.warehouse import Warehouse

_DEGRADED = """
    with links as (
        select
            *, list_contains($shared, part) as is_shared,
            case when is_shared then place else node end as target
        from mart_link_health
        left join (select cluster, observed_to from dim_clusters) using (cluster)
        where state = 'degraded' and cluster = coalesce($cluster::varchar, cluster)
            and coalesce(last_bad_day >= observed_to - $days::int, true)
    ),
    -- A sheet puts a rack's part under the rack's name, or under that of any of its nodes.
    repairs as (
        select
            cluster, node, lower(coalesce(domain, node)) as domain, part, repaired_at::date as day
        from fct_repairs left join dim_nodes using (cluster, node)
    ),
    parts as (
        select
            cluster, target, part, place, is_shared, any_value(domain) as domain,
            list(distinct node order by node) as nodes, count(*) as links,
            max(bad_days) as bad_days, min(first_bad_day) as first_bad_day,
            max(last_bad_day) as last_bad_day, max(as_of) as as_of
        from links
        where not exists (
            from repairs
            where repairs.cluster = links.cluster and day >= last_bad_day and (
                repairs.node = links.node
                or is_shared and repairs.domain = lower(links.domain)
                    and regexp_matches(repairs.part, 'cartridge|backplane|switch')
            )
        )
        group by cluster, target, part, place, is_shared
    ),
    struck as (
        select distinct parts.cluster, part, place, incident_id
        from (select *, unnest(nodes) as node from parts) as parts
        inner join fct_node_failures using (cluster, node)
        where list_contains($classes, failure_class) and failed_at >= first_bad_day
    ),
    losses as (
        select struck.cluster, part, place, count(distinct incident_id) as faults,
            sum(gpu_hours_lost) as gpu_hours_lost
        from struck left join fct_interruptions using (incident_id)
        group by all
    ),
    racks as (
        select cluster, domain, list(node order by node) as rack_nodes
        from dim_nodes semi join (from parts where is_shared) using (cluster, domain)
        inner join dim_clusters using (cluster)
        where not coalesce(in_service_to <= observed_to, false)
        group by all
    )
    select *, last_bad_day::timestamp as seen_at
    from parts left join losses using (cluster, part, place) left join racks using (cluster, domain)
    order by cluster, target, links desc, place
"""
_HINTS = {
    "link": "suspect its connector",
    "gpu": "suspect the GPU",
    "tray": "suspect the tray or baseboard",
    "switch port": "suspect the switch port",
}


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    """The gain is what the links' faults have cost so far. Nothing measures what is yet to come."""
    parameters = {
        "cluster": cluster,
        "days": GAIN_DAYS,
        "shared": list(SHARED_PARTS),
        "classes": list(FABRIC_CLASSES),
    }
    for row in warehouse.rows(_DEGRADED, parameters):
        links = "a degraded NVLink" if row["links"] == 1 else f"{row['links']} degraded NVLinks"
        days = (row["as_of"] - row["first_bad_day"]).days + 1
        gain = row["gpu_hours_lost"] and row["gpu_hours_lost"] / days * GAIN_DAYS
        if row["is_shared"]:
            reason = f"{links} on {len(row['nodes'])} nodes of one rack; suspect the {row['part']}"
            yield Proposal(
                row["cluster"],
                row["place"],
                "drain" if gain else "inspect",
                reason,
                (*_evidence(row, links),),
                gain_gpu_hours=gain or None,
                component=row["part"],
                nodes=tuple(row["rack_nodes"] or row["nodes"]),
                seen_at=row["seen_at"],
            )
        else:
            yield Proposal(
                row["cluster"],
                row["target"],
                "drain",
                f"{links}; {_HINTS[row['part']]}",
                (*_evidence(row, links),),
                gain_gpu_hours=gain or None,
                seen_at=row["seen_at"],
                is_gain_partial=True,
            )


def _evidence(row: dict[str, Any], links: str) -> Iterator[str]:
    where = f"On {', '.join(row['nodes'])}" if row["is_shared"] else row["place"]
    yield (
        f"{where}: {links}, bad on as many as {row['bad_days']} days, the last on "
        f"{row['last_bad_day']}"
    )
    if row["faults"]:
        yield f"NVLink faults since {row['first_bad_day']}: {row['faults']:,}"
