-- One row per cluster and finding about the GPUs that snapshots count.
with last_seen as (
    select {{ named_cluster('facts') }} as cluster, names.node, facts.value::bigint as gpus, facts.observed_at
    from {{ ref('stg_raw_node_facts') }} as facts
    {{ join_node_names('facts') }}
    where facts.is_observed and facts.attribute = 'gpus'
),

compared as (
    select cluster, node, last_seen.gpus as seen, nodes.gpus as installed
    from last_seen
    inner join {{ ref('int_nodes') }} as nodes using (cluster, node)
    qualify row_number() over (partition by cluster, node order by last_seen.observed_at desc, last_seen.gpus desc) = 1
),

-- Nodes whose count rests on snapshots alone.
counted as (
    select facts.cluster, facts.node, nodes.gpus, models.value as model
    from {{ ref('int_deduped_node_facts') }} as facts
    inner join {{ ref('int_nodes') }} as nodes on nodes.cluster = facts.cluster and nodes.node = facts.node
    left join {{ ref('int_deduped_node_facts') }} as models
        on models.cluster = facts.cluster and models.node = facts.node and models.attribute = 'gpu_model'
    where facts.is_observed and facts.attribute = 'gpus' and not exists (
        select 1
        from {{ ref('int_deduped_inventory') }} as inventory
        where inventory.cluster = facts.cluster and inventory.node = facts.node
    )
),

declared as (
    select cluster, max(gpus_per_node) as gpus_per_node from {{ ref('int_source_clusters') }} group by cluster
),

with_peers as (
    select cluster, node, gpus, greatest(max(gpus) over (partition by cluster, model), gpus_per_node) as usual
    from counted
    left join declared using (cluster)
)

select cluster, 'gpus_not_seen' as note, count(*) as occurrences,
    count(*) || ' node(s), such as ' || min(node)
        || ', showed fewer GPUs in their last snapshot than they have installed.'
        || ' The installed count is kept; look for a lost GPU, or correct the inventory.' as message,
    false as affects_figures
from compared
where seen < installed
group by cluster

union all

select cluster, 'gpus_not_listed', count(*),
    count(*) || ' node(s), such as ' || min(node)
        || ', showed more GPUs in their last snapshot than the inventory or the'
        || ' scheduler lists. The listed count is used; correct it, or ingest an inventory.',
    true
from compared
where seen > installed
group by cluster

union all

select cluster, 'gpus_undercounted', count(*),
    count(*) || ' node(s), such as ' || min(node)
        || ', count fewer GPUs than nodes like them, because no snapshot showed more.'
        || ' If a GPU was lost or hidden, ingest an inventory.',
    true
from with_peers
where gpus < usual
group by cluster
