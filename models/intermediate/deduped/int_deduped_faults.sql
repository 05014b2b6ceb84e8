-- One row per listed fault or piece of planned work, on whichever component it names.
{% set places = ['switch', 'domain', 'rack', 'building', 'filesystem'] %}

with listed as (
    select
        coalesce(names.cluster, faults.cluster) as cluster,
        case
            when faults.node is not null then 'node'
            {% for place in places %}when faults.{{ place }} is not null then '{{ place }}' {% endfor %}
        end as component,
        coalesce(names.node, lower(coalesce({{ places | join(', ') }}))) as component_name,
        faults.gpu,
        faults.started_at,
        faults.ended_at,
        faults.end_is_unknown,
        faults.planned,
        faults.source_level,
        faults.source_class,
        faults.description,
        faults.source_id,
        faults.source_line,
        sources.exported_at
    from {{ ref('stg_raw_faults') }} as faults
    inner join {{ ref('stg_raw_sources') }} as sources using (source_id)
    {{ join_node_names('faults') }}
),

-- A ticket is often reworded when it is closed. Its open form must not keep the node down.
not_superseded as (
    select *
    from listed
    qualify {{ unless_filled_elsewhere('ended_at', 'cluster, component, component_name, gpu, started_at') }}
)

select *
from not_superseded
qualify row_number() over (
    partition by cluster, component, component_name, gpu, started_at, lower(coalesce(description, source_class))
    order by ended_at is null, exported_at desc, source_id, ended_at desc, source_line
) = 1
