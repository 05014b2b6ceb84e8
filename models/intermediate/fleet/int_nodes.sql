-- One row per node, as last described.
{{ config(meta={'published_as': 'dim_nodes'}) }}
{% set columns = ['platform', 'domain', 'rack', 'pod', 'building', 'manufacturer'] %}

with described as (
    select
        cluster,
        node,
        max(case when attribute = 'gpus' then value end)::bigint as gpus
        {%- for column in columns %},
        max(case when attribute = '{{ column }}' then value end) as {{ column }}
        {%- endfor %}
    from {{ ref('int_node_attributes') }}
    group by cluster, node
),

service as (
    select
        cluster,
        node,
        case when count(in_service_from) = count(*) then min(in_service_from) end as in_service_from,
        case when count(in_service_to) = count(*) then max(in_service_to) end as in_service_to
    from {{ ref('int_service_spells') }}
    group by cluster, node
)

select cluster, node, gpus, {{ columns | join(', ') }}, in_service_from, in_service_to
from described
left join service using (cluster, node)
