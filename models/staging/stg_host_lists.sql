-- One row per host list, cluster stated beside it ('' for none), and node.
with listed as (
    select distinct cluster, md5(nodes) as host_list_key
    from {{ source('raw', 'jobs') }}
    union
    select cluster, md5(nodes) from {{ source('raw', 'changes') }}
    union
    select cluster, md5(nodes) from {{ source('raw', 'validations') }}
    union
    select cluster, md5(nodes) from {{ source('raw', 'collective_results') }}
),

members as (
    select listed.cluster, host_list_key, host_lists.node
    from listed
    inner join {{ source('raw', 'host_lists') }} as host_lists using (host_list_key)
)

select distinct members.host_list_key, names.stated_cluster, names.cluster, names.node
from members
{{ join_node_names('members') }}
