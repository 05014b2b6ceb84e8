{# Joins `names` to a raw table. Select `names.node`, and the cluster through named_cluster(). #}
{% macro join_node_names(relation) -%}
    left join {{ ref('int_node_names') }} as names
        on names.stated_cluster = coalesce({{ relation }}.cluster, '')
        and names.stated_node = {{ relation }}.node
{%- endmacro %}

{% macro named_cluster(relation) -%}
    coalesce(names.cluster, {{ relation }}.cluster, 'default')
{%- endmacro %}

{# ORDER BY terms that put the newest export first, and break ties the same way in every build. #}
{% macro newest_first(relation) -%}
    {{ relation }}.exported_at desc, {{ relation }}.source_id, {{ relation }}.source_line desc
{%- endmacro %}

{# For QUALIFY: drops a row that lacks `column` if another file's row with the same `key` has it. #}
{% macro unless_filled_elsewhere(column, key) -%}
    {{ column }} is not null or coalesce(
        min(case when {{ column }} is not null then source_id end) over (partition by {{ key }}) = source_id,
        true
    )
{%- endmacro %}
