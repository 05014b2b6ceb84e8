-- One row per spelling of a node and of its cluster, and raw table that has it.
with mentions as (
    select distinct cluster, node, mentioned_in
    from {{ ref('int_list_uses') }}
    inner join {{ ref('int_list_members') }} using (host_list_key)
    union all
    select cluster, node, mentioned_in from {{ ref('stg_raw_node_mentions') }}
    union all
    select distinct cluster, node, 'log_spans' from {{ ref('int_logged_names') }}
    union all
    select distinct cluster, node, 'telemetry' from {{ ref('int_rolled_spellings') }}
)

select coalesce(cluster, '') as stated_cluster, node as stated_node, mentioned_in
from mentions
where node is not null
