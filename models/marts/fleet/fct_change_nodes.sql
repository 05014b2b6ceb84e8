-- One row per change, start and node that it names. A null node stands for every node.
with listed as (
    select
        coalesce(hosts.cluster, changes.cluster) as cluster,
        min(changes.name) over (partition by lower(changes.name)) as name,
        changes.started_at,
        hosts.node
    from {{ ref('stg_raw_changes') }} as changes
    left join {{ ref('int_host_lists') }} as hosts
        on hosts.host_list_key = changes.host_list_key and hosts.stated_cluster = coalesce(changes.cluster, '')
    where changes.nodes is null or hosts.node is not null
)

select distinct
    {{ stable_id(["'change'", 'cluster', 'lower(name)'], 'started_at') }} as change_id, cluster, name, started_at, node
from listed
