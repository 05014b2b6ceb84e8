-- One row per node that only `--nodes` accounts for: those that records name, and the rest.
with fleets as (
    select cluster, declared_nodes, gpus_per_node
    from {{ ref('int_source_clusters') }}
    where declared_nodes is not null
    qualify row_number() over (partition by cluster order by exported_at desc, source_id, kind) = 1
),

inventoried as (
    select cluster, node from {{ ref('int_stated_attributes') }} where attribute = 'gpus'
),

mentioned as (
    select cluster, node from {{ ref('int_fault_nodes') }}
    union
    select cluster, node from {{ ref('int_deduped_interruptions') }} where node is not null
    union
    select cluster, node from {{ ref('int_job_nodes') }} where has_held_gpus
    union
    select cluster, node from {{ ref('int_log_coverage') }} where log = 'kernel'
    union
    select cluster, node from {{ ref('int_log_spans') }} where log = 'kernel' and watched_from is null
    union
    select cluster, node from inventoried
),

shortfalls as (
    select cluster, gpus_per_node, declared_nodes - count(mentioned.node) as unnamed
    from fleets
    left join mentioned using (cluster)
    group by cluster, gpus_per_node, declared_nodes
),

placeholders as (
    select cluster, gpus_per_node, {{ each_integer('1', 'unnamed') }} as number
    from shortfalls
    where unnamed > 0
)

select cluster, node, gpus_per_node as gpus, declared_nodes
from (select * from mentioned except select * from inventoried) as named
inner join fleets using (cluster)
union all
select cluster, '(unnamed ' || number || ')', gpus_per_node, null from placeholders
