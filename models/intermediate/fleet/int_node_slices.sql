-- One row per node of a cluster whose occupancy is known, with its NVLink domain and the size of a slice of it,
-- if both are known. A row with no node stands for the attempts that list none.
with planning_sizes as (
    select cluster, node, min(split_part(block_sizes, ',', 1)::bigint) as planning_nodes
    from {{ ref('int_topology') }}
    where kind = 'block'
    group by cluster, node
),

nodes as (
    select
        cluster,
        node,
        case when platforms.domain_gpus <= nodes.gpus then node else nodes.domain end as domain,
        coalesce(platforms.slice_gpus, planning_nodes * nodes.gpus) as slice_gpus
    from {{ ref('int_nodes') }} as nodes
    left join {{ ref('int_platforms') }} as platforms on platforms.platform = lower(nodes.platform)
    left join planning_sizes using (cluster, node)
    union all
    select cluster, null, null, null from {{ ref('int_clusters') }}
)

select
    cluster,
    node,
    case when slice_gpus > 0 then domain end as domain,
    case when slice_gpus > 0 and domain is not null then slice_gpus end as slice_gpus
from nodes
inner join {{ ref('int_clusters') }} using (cluster)
where basis = 'allocated' and has_availability
