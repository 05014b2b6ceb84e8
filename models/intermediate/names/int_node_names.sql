-- One row per spelling of a node and of its cluster, with the names that the marts use.
with spellings as (
    select
        *,
        lower(stated_node) as full_name,
        -- What ends in a number, such as an IP address, has no domain to drop.
        case
            when regexp_extract(stated_node, '[.][0-9]+$', 0) != '' then lower(stated_node)
            else lower(split_part(stated_node, '.', 1))
        end as short_name
    from {{ ref('int_node_mentions') }}
),

-- Where an inventory or a scheduler has both n1.rack1 and n1.rack2, they are two nodes.
shared_short_names as (
    select distinct short_name
    from spellings
    where mentioned_in in ('inventory', 'jobs') and full_name != short_name
    group by stated_cluster, mentioned_in, short_name
    having count(distinct split_part(full_name, '.', 2)) > 1
),

named as (
    select distinct
        stated_cluster,
        stated_node,
        case
            when shared_short_names.short_name is null then spellings.short_name
            else concat_ws('.', spellings.short_name, nullif(split_part(full_name, '.', 2), ''))
        end as node
    from spellings
    left join shared_short_names on shared_short_names.short_name = spellings.short_name
),

homes as (
    select node, min(stated_cluster) as cluster, count(distinct stated_cluster) as clusters
    from named
    where stated_cluster != ''
    group by node
),

-- Each of Slurm's files is of one cluster. Events name only the nodes that failed, and the healthy
-- ones in a snapshot must not be left out of their cluster.
fellows as (
    select distinct source_id, named.node
    from (
        select source_id, node from {{ ref('stg_raw_slurm_node_states') }} where cluster is null
        union all
        select source_id, node from {{ ref('stg_raw_slurm_topology') }} where cluster is null
    ) as unplaced
    inner join named on named.stated_cluster = '' and named.stated_node = unplaced.node
),

file_homes as (
    select source_id, min(homes.cluster) as cluster
    from fellows
    inner join homes on homes.node = fellows.node and homes.clusters = 1
    group by source_id
    having count(distinct homes.cluster) = 1
),

adopted as (
    select node, min(cluster) as cluster
    from fellows
    inner join file_homes using (source_id)
    group by node
    having count(distinct cluster) = 1
)

select
    named.stated_cluster,
    named.stated_node,
    case
        when named.stated_cluster != '' then named.stated_cluster
        when homes.clusters = 1 then homes.cluster
        else coalesce(adopted.cluster, 'default')
    end as cluster,
    named.node,
    named.stated_cluster = '' and coalesce(homes.clusters, 0) > 1 and adopted.cluster is null as is_ambiguous
from named
left join homes on homes.node = named.node
left join adopted on adopted.node = named.node
