-- One row per interruption and node that may have caused it: the one named, else those that its
-- fault hit, else all that the attempt held.
with interruptions as (
    select * from {{ ref('int_judged_interruptions') }}
),

hit as (
    select distinct interruptions.interruption_id, interruptions.cluster, hit.node
    from interruptions
    inner join {{ ref('int_attempt_faults') }} as hit
        on hit.stop_id = interruptions.interruption_id and hit.fault_id = interruptions.fault_id
    where interruptions.node is null
)

select interruption_id, cluster, node
from interruptions
where node is not null

union all

select * from hit

union all

select interruptions.interruption_id, interruptions.cluster, held.node
from interruptions
inner join {{ ref('fct_attempt_nodes') }} as held using (attempt_id)
where interruptions.node is null and interruptions.interruption_id not in (select interruption_id from hit)
