-- One row per attempt that lists nodes, with their platforms and blocks.
-- Many attempts share a host list, so each list is looked up once.
{{ config(meta={
    'partitioned_by': 'attempt_id',
    'partition_inputs': {
        'int_attempts': 'attempt_id',
        'int_host_lists': {'through': 'int_attempts', 'column': 'host_list_key'},
    },
}) }}

with nodes as (
    select cluster, node, platform, domain, count(domain) over (partition by cluster, domain) as block_nodes
    from {{ ref('int_nodes') }}
),

lists as (
    select
        listed.cluster,
        host_list_key,
        stated_cluster,
        min(platform) as first_platform,
        max(platform) as last_platform,
        count(*) as node_count,
        count(domain) as nodes_in_blocks,
        count(distinct domain) as blocks,
        max(block_nodes) as block_nodes
    from (select distinct cluster, host_list_key, stated_cluster from {{ ref('int_attempts') }}) as listed
    inner join {{ ref('int_host_lists') }} as members using (host_list_key, stated_cluster)
    left join nodes on nodes.cluster = listed.cluster and nodes.node = members.node
    group by listed.cluster, host_list_key, stated_cluster
)

select
    attempt_id, cluster, first_platform, last_platform,
    case when first_platform != last_platform then 'mixed' else first_platform end as platform,
    lists.node_count, nodes_in_blocks, blocks, block_nodes
from {{ ref('int_attempts') }}
inner join lists using (cluster, host_list_key, stated_cluster)
where started_at is not null
