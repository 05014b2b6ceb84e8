-- One row per stop of an attempt, fault and node, where the fault can explain the stop.
{% set stepped_on = seconds_between('fault_started_at', 'stops.seen_working_at') ~ ' > '
    ~ var('training_skew_seconds') %}

with near as (
    select
        held.attempt_id,
        faults.fault_id,
        faults.node,
        faults.component,
        faults.started_at as fault_started_at,
        faults.is_drain,
        faults.is_job_killing,
        faults.failure_class,
        faults.is_logged,
        faults.drained_at,
        faults.lateness_s,
        -- 0 for an attempt that held the node when the fault began.
        greatest({{ seconds_between('held.held_to', 'faults.started_at') }}, 0) as gone_s
    from {{ ref('int_fault_strikes') }} as faults
    inner join (
        select *
        from {{ ref('int_held_nodes') }} as held
        where node in (select node from {{ ref('int_fault_strikes') }})
    ) as held using (cluster, node)
    where held.job_gpus > 0
        and held.held_from <= faults.started_at
        and faults.started_at <= {{ add_seconds('held.held_to', 'faults.lateness_s') }}
),

-- The attempts that held the node or, if none did, the last to leave it.
closest as (
    select * from near
    qualify min(gone_s) over (partition by fault_id, node, is_job_killing, attempt_id)
        = min(gone_s) over (partition by fault_id, node, is_job_killing)
),

matches as (
    select
        stops.stop_id, closest.*, stops.outcome, stops.occurred_at,
        coalesce(closest.node = stops.failed_node, false) as is_on_failed_node,
        coalesce(
            {{ seconds_between('fault_started_at', 'stops.stalled_at') }} > {{ var('training_skew_seconds') }}, false
        )
            as is_outlived,
        greatest(
            {{ seconds_between('fault_started_at', 'least(stops.stalled_at, stops.occurred_at)') }},
            {{ seconds_between('stops.occurred_at', 'fault_started_at') }},
            0
        ) as distance_s
    from closest
    inner join {{ ref('int_job_stops') }} as stops on stops.attempt_id = closest.attempt_id
    where fault_started_at
            between least(
                stops.window_from,
                case when is_logged or component != 'node' then stops.unseen_hang_from end,
                -- A fatal error, and a node that waited for the job to leave: it hung until somebody noticed.
                case
                    when is_logged and stops.stalled_at is null and stops.recovery = 'restart'
                        and drained_at between stops.window_from and stops.window_to
                        then {{ add_seconds('stops.occurred_at', -var('longest_hang_minutes') * 60) }}
                end
            )
            and case
                when stops.outcome in ('FAILED', 'REQUEUED') then {{ add_seconds('stops.occurred_at', 'lateness_s') }}
                else stops.window_to
            end
        -- A mere warning counts only on a node that the scheduler itself blames.
        and (is_job_killing or (stops.is_certain and closest.node = stops.failed_node))
        and (
            stops.outcome in ('NODE_FAIL', 'BOOT_FAIL', 'FAILED', 'REQUEUED', 'PAUSED')
            -- Slurm records a drain when the last job leaves, however it left.
            or (stops.outcome in ('CANCELLED', 'TIMEOUT') and not is_drain)
        )
        and case
            when stops.is_certain then true
            -- It trained until its time ran out.
            when stops.outcome = 'TIMEOUT' and stops.seen_working_at is not null and not stops.has_hung
                then not ({{ stepped_on }} or fault_started_at > stops.occurred_at)
            -- It trained on at its usual pace, and nobody took the node out.
            when is_logged and {{ stepped_on }}
                then drained_at is not null or stops.pace_ratio > {{ var('slow_step_ratio') }}
            -- A program that crashes can leave stuck tasks behind, or trip a health check.
            when is_drain and failure_class in ('software', 'unattributed')
                then stops.stop_id not in (select stop_id from {{ ref('int_application_stops') }})
            else true
        end
)

select
    stop_id, attempt_id, fault_id, node, component, fault_started_at, is_drain, is_job_killing, failure_class,
    is_on_failed_node, is_outlived
from matches
-- A fault that the job recovered from in place does not also explain its end.
qualify outcome = 'NODE_FAIL'
    or stop_id = first_value(stop_id) over (
        partition by attempt_id, fault_id order by is_drain, distance_s, occurred_at, stop_id
    )
    -- But each time that a log shows it strike again, it can explain one more stop.
    or is_logged and stop_id = first_value(stop_id) over (
        partition by attempt_id, fault_id, is_logged, fault_started_at order by distance_s, occurred_at, stop_id
    )
