-- One row per host list that a check ran on and cluster stated beside it, with where its nodes are.
with placed as (
    select
        members.host_list_key,
        members.stated_cluster,
        members.node_set_id,
        min(members.cluster) as cluster,
        count(*) as node_count,
        {{ sorted_list('members.node', ',') }} as nodes,
        min(platform) as first_platform,
        max(platform) as last_platform,
        count(distinct domain) as domains,
        count(domain) = count(*) as has_domains,
        count(distinct coalesce(rack, domain)) as racks,
        count(coalesce(rack, domain)) = count(*) as has_racks
    from {{ ref('int_check_members') }} as members
    left join {{ ref('int_nodes') }} as nodes on nodes.cluster = members.cluster and nodes.node = members.node
    group by members.host_list_key, members.stated_cluster, members.node_set_id
)

select
    host_list_key,
    stated_cluster,
    node_set_id,
    cluster,
    node_count,
    nodes,
    case
        when first_platform = last_platform then first_platform
        else first_platform || ' + ' || last_platform
    end as platform,
    domains,
    case when node_count = 1 then 'node' when has_domains and domains = 1 then 'nvlink' else 'network' end as fabric,
    case
        when node_count = 1 then 'node'
        when node_count = 2 then 'pair'
        when racks > 1 then 'multi_rack'
        when has_racks then 'rack'
        else 'multi_node'
    end as level
from placed
