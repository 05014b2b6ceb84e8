-- One row per GPU node and unbroken stretch of days in which neither a fault list nor a kernel log watched it.
-- A row with no node stands for the attempts that list none.
with clusters as (
    select
        *,
        cluster in (
            select cluster from {{ ref('int_source_clusters') }} where kind in ('faults', 'interruptions')
        ) as has_list,
        cluster in (select cluster from {{ ref('int_log_coverage') }} where log = 'kernel') as has_logs
    from {{ ref('int_clusters') }}
    where basis is not null
),

nodes as (
    select cluster, node from {{ ref('int_nodes') }} where coalesce(gpus, 1) > 0
    union all
    select cluster, null from clusters
),

cluster_gaps as (
    select cluster, observed_from as from_day, observed_to as to_day from clusters where not has_list
    union all
    select cluster, from_day, to_day from {{ ref('int_list_gaps') }}
),

unlisted as (
    select cluster, node, from_day, to_day from nodes inner join cluster_gaps using (cluster)
    union all
    select cluster, node, from_day, to_day
    from {{ ref('int_silent_groups') }}
    inner join {{ ref('int_node_groups') }} using (cluster, grouping_name, group_name)
    -- Names are too weak a sign to change a figure by.
    where grouping_name not like 'name/%'
),

blind as (
    select
        unlisted.cluster,
        unlisted.node,
        greatest(unlisted.from_day, unlogged.from_day)::timestamp as started_at,
        least(unlisted.to_day, unlogged.to_day)::timestamp as ended_at
    from unlisted
    inner join clusters on clusters.cluster = unlisted.cluster
    left join {{ ref('int_log_gaps') }} as unlogged
        on unlogged.cluster = unlisted.cluster and unlogged.node = unlisted.node
    where unlogged.node is not null or not clusters.has_logs
)

select cluster, node, min(started_at) as started_at, max(ended_at) as ended_at
from ({{ with_islands('(select * from blind where started_at < ended_at) as spans', 'cluster, node') }}) as islands
group by cluster, node, island
