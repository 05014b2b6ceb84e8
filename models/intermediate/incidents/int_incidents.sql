-- One row per incident, with how far it reached.
with members as (
    select * from {{ ref('int_event_incidents') }}
),

extents as (
    select
        incident_id,
        count(distinct node) as nodes,
        count(distinct rack) as racks,
        case
            when count(node) = 0 then null
            when not bool_or(is_shared) then 'node'
            {%- for place in ['rack', 'pod', 'building'] %}
            when count(distinct {{ place }}) = 1 and count({{ place }}) = count(node) then '{{ place }}'
            {%- endfor %}
            else 'cluster'
        end as scope
    from members
    inner join {{ ref('int_event_nodes') }} using (event_id)
    group by incident_id
),

ranked as (
    select
        *,
        row_number() over (
            partition by incident_id
            order by failure_class = 'unattributed', event_id != incident_id, started_at, event_id
        ) as position
    from members
    inner join {{ ref('int_events') }} using (event_id)
),

merged as (
    select
        incident_id,
        cluster,
        min(started_at) as started_at,
        {{ island_end() }} as ended_at,
        max(case when position = 1 then failure_class end) as failure_class,
        max(case when event_id = incident_id then component end) as component,
        bool_or(is_shared) as is_shared
    from ranked
    group by incident_id, cluster
)

select
    incident_id,
    cluster,
    started_at,
    ended_at,
    failure_class,
    coalesce(
        case when component in ('switch', 'filesystem') then component end,
        extents.scope,
        replace(component, 'domain', 'rack'),
        case when is_shared then 'cluster' else 'unknown' end
    ) as scope,
    is_shared,
    nodes,
    racks
from merged
inner join extents using (incident_id)
