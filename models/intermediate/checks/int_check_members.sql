-- One row per host list that a check ran on, cluster stated beside it, and node.
with used as (
    select coalesce(cluster, '') as stated_cluster, host_list_key from {{ ref('stg_raw_validations') }}
    union
    select coalesce(cluster, ''), host_list_key from {{ ref('stg_raw_collective_results') }}
),

listed as (
    select hosts.*, {{ stable_id(['hosts.cluster', 'hosts.node']) }} as node_key
    from used
    inner join {{ ref('int_host_lists') }} as hosts
        on hosts.host_list_key = used.host_list_key and hosts.stated_cluster = used.stated_cluster
),

-- The same nodes get the same id, however the list spells them.
sets as (
    select host_list_key, stated_cluster, {{ stable_id([sorted_list('node_key', ',')]) }} as node_set_id
    from listed
    group by host_list_key, stated_cluster
)

select sets.node_set_id, listed.host_list_key, listed.stated_cluster, listed.cluster, listed.node
from listed
inner join sets on sets.host_list_key = listed.host_list_key and sets.stated_cluster = listed.stated_cluster
