{# Repeats each row of `faults` for every node in the failed component, adding the column `node`. #}
{% macro on_each_node(faults) -%}
    select *, component_name as node from {{ faults }} where component = 'node'
    union all
    select faults.*, places.node
    from {{ faults }} as faults
    inner join {{ ref('int_stated_attributes') }} as places
        on places.cluster = faults.cluster
        and places.attribute = faults.component
        and lower(places.value) = faults.component_name
    where faults.component != 'node'
{%- endmacro %}

{# Whether a row of fct_faults counts as a fault. A slowdown stops nothing, so it doesn't. #}
{% macro is_recorded_fault() %}manifestation is distinct from 'slow'{% endmacro %}
