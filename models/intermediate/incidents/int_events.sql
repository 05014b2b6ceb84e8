-- One row per event that an incident is made of: a fault that stops work, or an interruption that no fault explains.
with outages as (
    select fault_id, min(started_at) as started_at from {{ ref('int_fault_nodes') }} group by fault_id
),

interruptions as (
    select * from {{ ref('int_found_interruptions') }}
),

-- The scheduler may name no node, but a job on one node leaves no doubt.
sole_nodes as (
    select attempt_id, min(node) as sole_node
    from {{ ref('int_attempt_nodes') }}
    where attempt_id in (select attempt_id from interruptions where fault_id is null and node is null)
    group by attempt_id
    having count(*) = 1
)

select
    faults.fault_id as event_id,
    faults.cluster,
    faults.node,
    faults.component,
    -- A node works on through the warnings that come before a fatal error.
    coalesce(outages.started_at, faults.started_at) as started_at,
    faults.ended_at,
    faults.failure_class
from {{ ref('int_recorded_faults') }} as faults
left join outages on outages.fault_id = faults.fault_id
where faults.is_job_killing or faults.fault_id in (select fault_id from interruptions where fault_id is not null)

union all

select
    event_id,
    cluster,
    min(coalesce(node, sole_node)),
    case when count(coalesce(node, sole_node)) > 0 then 'node' end,
    min(occurred_at),
    max(occurred_at),
    coalesce(min(nullif(failure_class, 'unattributed')), 'unattributed')
from interruptions
left join sole_nodes using (attempt_id)
where fault_id is null
group by event_id, cluster
