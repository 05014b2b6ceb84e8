{# The rows of `faults`, once for each node that the component has, with the column `node`. #}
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

{# Of a row of fct_faults. Slow ones stop nothing, and so enter no count or rate of faults. #}
{% macro is_recorded_fault() %}manifestation is distinct from 'slow'{% endmacro %}
