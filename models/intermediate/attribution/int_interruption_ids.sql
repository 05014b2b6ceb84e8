-- One row per id that an interruption has, or would have had while only some of its records were in.
{{ config(meta={'published_as': 'dim_interruption_ids'}) }}

with interruptions as (
    select * from {{ ref('int_found_interruptions') }}
),

-- An outage is named after its first record, and an earlier one can arrive.
outage_starts as (
    select interruption_id, evidence.node, evidence.occurred_at
    from {{ ref('int_evidence') }} as evidence
    where role = 'cause' and evidence.node is not null
    union
    select interruption_id, faults.node, faults.started_at
    from interruptions
    inner join {{ ref('int_node_outages') }} as outages on outages.outage_id = interruptions.interruption_id
    inner join {{ ref('int_fault_nodes') }} as faults on faults.cluster = outages.cluster and faults.node = outages.node
        and faults.started_at between outages.started_at and outages.counted_until
    union
    select interruption_id, outages.node, outages.started_at
    from interruptions
    inner join {{ ref('int_node_outages') }} as outages on outages.first_fault_id = interruptions.fault_id
        and outages.node = interruptions.node
),

-- A rollback is named after the last step before it, and a sparser log ends on an earlier one.
steps_before as (
    select pauses.stop_id, steps.attempt_id, coalesce(steps.ended_at, steps.started_at) as stepped_at
    from {{ ref('int_pauses') }} as pauses
    inner join {{ ref('int_training_events') }} as steps on steps.attempt_id = pauses.attempt_id
    where steps.event = 'step' and coalesce(steps.ended_at, steps.started_at) <= pauses.stalled_at
        and pauses.last_step - steps.step between 0 and 200
    qualify pauses.stalled_at = min(pauses.stalled_at) over (partition by steps.attempt_id, stepped_at)
),

ids as (
    select interruption_id as known_id, interruption_id from interruptions
    union
    select {{ stable_id(["'pause'", 'attempt_id'], 'stepped_at') }}, stop_id
    from steps_before
    where stop_id in (select interruption_id from interruptions)
    union
    select own_id, stop_id from {{ ref('int_logged_stops') }}
    union
    select {{ stable_id(["'outage'", 'cluster', 'outage_starts.node'], 'outage_starts.occurred_at') }}, interruption_id
    from outage_starts
    inner join interruptions using (interruption_id)
)

-- An old id that now fits several interruptions names none of them.
select known_id, interruption_id
from ids
qualify known_id = interruption_id or count(*) over (partition by known_id) = 1
