-- One row per node that an attempt has held.
with lists as (
    select cluster, host_list_key, stated_cluster, max(gpus) as gpus
    from {{ ref('int_attempts') }}
    where started_at is not null
    group by cluster, host_list_key, stated_cluster
)

select lists.cluster, node, max(gpus) > 0 as has_held_gpus
from lists
inner join {{ ref('int_host_lists') }} using (host_list_key, stated_cluster)
group by lists.cluster, node
