-- One row per incident.
with outages as (
    select incident_id, count(*) as outages from {{ ref('fct_node_failures') }} group by incident_id
),

interruptions as (
    select incident_id, count(*) as interruptions, min(occurred_at) as interrupted_at
    from {{ ref('int_judged_interruptions') }}
    where is_counted
    group by incident_id
)

select
    incident_id,
    cluster,
    started_at,
    ended_at,
    failure_class,
    scope,
    is_shared,
    nodes,
    racks,
    coalesce(outages, 0) as outages,
    coalesce(interruptions, 0) as interruptions,
    interrupted_at
from {{ ref('int_incidents') }}
left join outages using (incident_id)
left join interruptions using (incident_id)
