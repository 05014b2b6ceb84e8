-- One row per node and spell of service. A spell ends, at the latest, where the next begins.
select
    cluster,
    node,
    gpus,
    in_service_from,
    least(
        in_service_to,
        lead(in_service_from) over (partition by cluster, node order by in_service_from nulls first)
    ) as in_service_to
from {{ ref('int_deduped_inventory') }}

union all

select cluster, node, value::bigint, null, null
from {{ ref('int_deduped_node_facts') }} as facts
where attribute = 'gpus' and not exists (
    select 1
    from {{ ref('int_deduped_inventory') }} as inventory
    where inventory.cluster = facts.cluster and inventory.node = facts.node
)

union all

select cluster, node, gpus, null, null from {{ ref('int_declared_nodes') }}
