-- One row per node and attribute. The inventory's latest entry wins over snapshots.
{{ config(meta={
    'partitioned_by': 'node',
    'partition_inputs': {'int_deduped_inventory': 'node', 'int_deduped_node_facts': 'node'},
}) }}
{% set columns = ['gpus', 'platform', 'domain', 'rack', 'pod', 'building', 'manufacturer'] %}

with latest as (
    select *
    from {{ ref('int_deduped_inventory') }}
    qualify row_number() over (partition by cluster, node order by in_service_from desc nulls last) = 1
),

extras as (
    select cluster, node, {{ each_item('attributes') }} as extra from latest
),

stated as (
    select cluster, node, extra.name as attribute, extra.value as value, 1 as precedence from extras
    {% for column in columns %}
    union all
    select cluster, node, '{{ column }}', {{ column }}::string, 1 from latest where {{ column }} is not null
    {% endfor %}
    union all
    select cluster, node, attribute, value, 2 from {{ ref('int_deduped_node_facts') }}
)

select cluster, node, attribute, min_by(value, precedence) as value
from stated
group by cluster, node, attribute
