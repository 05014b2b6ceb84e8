-- One row per node and attribute, the inventory's extra columns among them.
{{ config(meta={'published_as': 'dim_node_attributes'}) }}

with stated as (
    select cluster, node, attribute, value from {{ ref('int_stated_attributes') }}
    union all
    select cluster, node, 'gpus', gpus::string from {{ ref('int_declared_nodes') }}
),

nodes as (
    select cluster, node from stated
    union
    select cluster, node from {{ ref('int_fault_nodes') }}
    union
    select cluster, node from {{ ref('int_job_nodes') }}
    union
    select cluster, node from {{ ref('int_deduped_interruptions') }} where node is not null
)

select cluster, node, attribute, value from stated
union all
select cluster, node, 'node', node from nodes
