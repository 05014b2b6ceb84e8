-- One row per interruption, corrected, with all but its cost, which the ledger works out from these rows.
with found as (
    select interruptions.*, members.incident_id
    from {{ ref('int_found_interruptions') }} as interruptions
    inner join {{ ref('int_event_incidents') }} as members on members.event_id = interruptions.event_id
),

overrides as (
    select
        interruption_id,
        max(case when action = 'class' then value end) as failure_class,
        max(case when action = 'owner' then value end) as owner,
        max(merged_into) as merged_into,
        coalesce(
            max(
                case action when 'exclude' then 'excluded' when 'merge' then 'merged' when 'dispute' then 'disputed' end
            ),
            'corrected'
        ) as correction
    from {{ ref('int_overrides') }}
    where status = 'applied' and action != 'reset'
    group by interruption_id
),

-- A duplicate takes the attribution of the interruption that it was merged into.
attributions as (
    select
        found.interruption_id, own.correction, own.merged_into, kept.incident_id, classes.failure_class,
        coalesce(corrected.owner, classes.owner) as owner,
        corrected.failure_class is not null as is_class_stated
    from found
    left join overrides as own on own.interruption_id = found.interruption_id
    inner join found as kept on kept.interruption_id = coalesce(own.merged_into, found.interruption_id)
    left join overrides as corrected on corrected.interruption_id = kept.interruption_id
    inner join {{ ref('int_failure_classes') }} as classes
        on classes.failure_class = coalesce(corrected.failure_class, kept.failure_class)
),

-- How often a fault strikes a given node, to judge how easily one meets a job's end by chance.
fault_rates as (
    select
        cluster,
        faults.faults / nodes.nodes
            / {{ seconds_between('observed_from::timestamp', 'observed_to::timestamp') }} as per_node_s
    from {{ ref('int_clusters') }}
    inner join (select cluster, count(*) as nodes from {{ ref('int_nodes') }} group by cluster) as nodes
        using (cluster)
    inner join (
        select cluster, count(*) as faults from {{ ref('int_recorded_faults') }} where is_job_killing group by cluster
    ) as faults
        using (cluster)
),

-- A node's outage is set against no exposure while the inventory has it out of service, or if it
-- has no GPU. One on a node that the inventory lacks does count: leaving it out would flatter.
service as (
    select
        interruptions.interruption_id,
        bool_or(
            spells.gpus > 0
            and interruptions.occurred_at >= coalesce(spells.in_service_from, interruptions.occurred_at)
            and coalesce(interruptions.occurred_at <= spells.in_service_to, true)
        ) as is_in_service
    from found as interruptions
    inner join {{ ref('int_service_spells') }} as spells using (cluster, node)
    where interruptions.detected_by = 'outage'
    group by interruptions.interruption_id
),

judged as (
    select
        found.interruption_id, attributions.incident_id, found.cluster, found.occurred_at, found.recovered_at,
        found.attempt_id, found.job_id, attempts.attempt, found.node, found.fault_id,
        attributions.failure_class, attributions.owner, found.failure_class as derived_class, found.cause,
        found.detected_by,
        case
            when found.detected_by = 'fault' and not is_class_stated
                then coalesce(found.shared_confidence, exp(-fault_rates.per_node_s * found.node_seconds))
            else 1e0
        end as confidence,
        found.recovery,
        found.manifestation,
        {{ seconds_between('found.began_at', 'found.occurred_at') }} as time_to_detect_s,
        {{ seconds_between('found.occurred_at', 'found.recovered_at') }} as time_to_recover_s,
        case when found.job_id is null then nodes.gpus else attempts.gpus end as gpus,
        correction,
        merged_into,
        coalesce(
            found.occurred_at >= clusters.observed_from
                and found.occurred_at < clusters.observed_to
                and coalesce(service.is_in_service, true)
                -- A job that only its training log shows has no exposure to be set against.
                and coalesce(attempts.gpus > 0, found.detected_by != 'training')
                and coalesce(correction, '') not in ('excluded', 'merged'),
            false
        ) as is_observed,
        -- Beside the few stops that the scheduler blames on a node, the many that it doesn't went unseen.
        coalesce(unwatched.is_left_out and found.fault_id is null and found.detected_by != 'log', false)
            as is_in_blind_spot,
        found.source_id,
        found.source_line
    from found
    inner join attributions on attributions.interruption_id = found.interruption_id
    left join {{ ref('int_clusters') }} as clusters on clusters.cluster = found.cluster
    left join {{ ref('int_job_attempts') }} as attempts on attempts.attempt_id = found.attempt_id
    left join {{ ref('int_nodes') }} as nodes on nodes.cluster = found.cluster and nodes.node = found.node
    left join fault_rates on fault_rates.cluster = found.cluster
    left join {{ ref('int_unwatched_stops') }} as unwatched on unwatched.stop_id = found.interruption_id
    left join service on service.interruption_id = found.interruption_id
)

select
    *,
    is_observed and not is_in_blind_spot as is_counted,
    (sum(case when correction in ('excluded', 'merged') then 0 else 1 end) over of_incident)::bigint
        as blast_interruptions,
    (sum(case when correction in ('excluded', 'merged') then null else gpus end) over of_incident)::bigint as blast_gpus
from judged
window of_incident as (partition by incident_id)
