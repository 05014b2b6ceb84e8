-- One row per spelling of a node and of its cluster, and raw table that has it.
with listed as (
    select distinct cluster, md5(nodes) as host_list_key, 'jobs' as mentioned_in
    from {{ source('raw', 'jobs') }}
    union
    select cluster, md5(nodes), 'changes' from {{ source('raw', 'changes') }}
    union
    select cluster, md5(nodes), 'validations' from {{ source('raw', 'validations') }}
    union
    select cluster, md5(nodes), 'collective_results' from {{ source('raw', 'collective_results') }}
),

mentions as (
    select distinct listed.cluster, host_lists.node, listed.mentioned_in
    from listed
    inner join {{ source('raw', 'host_lists') }} as host_lists using (host_list_key)
    union all
    select cluster, node, mentioned_in from {{ source('raw', 'node_mentions') }}
    union all
    select distinct cluster, node, 'telemetry' from {{ ref('int_rolled_spellings') }}
)

select coalesce(cluster, '') as stated_cluster, node as stated_node, mentioned_in
from mentions
where node is not null
