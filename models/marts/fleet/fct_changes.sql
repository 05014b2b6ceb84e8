-- One row per change, cluster and start. A change made in waves has a row for each.
select
    change_id,
    cluster,
    name,
    started_at,
    count(node) < count(*) as is_fleet_wide,
    case when count(node) = count(*) then count(*) end as node_count
from {{ ref('fct_change_nodes') }}
group by change_id, cluster, name, started_at
