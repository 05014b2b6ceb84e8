{# What each code means. A row of the workspace's catalogue replaces ours. #}
{% macro xid_catalogue() -%}
    select
        kind,
        code,
        {% for column in ['failure_class', 'application', 'kills_job', 'follow_on'] -%}
        case when added.kills_job is null then built_in.{{ column }} else added.{{ column }} end as {{ column }},
        {% endfor -%}
        coalesce(added.description, built_in.description) as description,
        built_in.vendor_action
    from {{ ref('xid_codes') }} as built_in
    full join {{ ref('stg_raw_xid_catalogue') }} as added using (kind, code)
{%- endmacro %}
