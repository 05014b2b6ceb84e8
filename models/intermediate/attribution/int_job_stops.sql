-- One row per end or pause of an attempt that infrastructure may have caused, with the window in
-- which a fault can explain it.
{% set before_s = var('fault_before_end_minutes') * 60 %}
{% set watchdog_s = var('watchdog_timeout_minutes') * 60 %}
{% set skew_s = var('training_skew_seconds') %}

with attempts as (
    select
        *,
        lead(attempt_id) over in_run as next_attempt_id,
        lead(started_at) over in_run as next_started_at
    from {{ ref('int_job_attempts') }}
    -- Most runs never stop.
    where gpus > 0 and started_at is not null and run_id in (
        select run_id from {{ ref('int_job_attempts') }} where outcome != 'COMPLETED'
        union all
        select run_id
        from {{ ref('int_job_attempts') }}
        where attempt_id in (select attempt_id from {{ ref('int_training_attempts') }})
    )
    window in_run as (partition by cluster, run_id order by started_at, attempt_id)
),

last_gaps as (
    select * from {{ ref('int_training_gaps') }} where resumed_at is null
),

logs as (
    select
        attempt_id,
        min(case when event = 'step' then started_at end) as first_step_at,
        bool_or(event in ('crash', 'watchdog_timeout')) as has_crash,
        min(case when event = 'watchdog_timeout' then started_at end) as hung_at,
        max(case when event = 'watchdog_timeout' then coalesce(timeout_s, {{ watchdog_s }}) end) as timeout_s
    from {{ ref('int_training_events') }}
    group by attempt_id
),

kills as (
    select attempts.attempt_id, min_by(kills.node, kills.occurred_at) as node
    from {{ ref('int_job_kills') }} as kills
    inner join attempts on attempts.cluster = kills.cluster and attempts.job_id = kills.job_id
    where kills.occurred_at > attempts.started_at
        and abs({{ seconds_between('kills.occurred_at', 'attempts.ended_at') }}) <= {{ var('related_error_seconds') }}
        and (kills.action = 'shrunk') = (attempts.state = 'RESIZING')
    group by attempts.attempt_id
),

-- The job survived any fault before its last step.
endings as (
    select
        attempts.attempt_id, attempts.cluster, attempts.job_id, attempts.ended_at, attempts.node_count,
        case
            when attempts.outcome = 'COMPLETED' and coalesce(last_gaps.has_crash, logs.has_crash) then 'FAILED'
            else attempts.outcome
        end as outcome,
        coalesce(attempts.failed_node, kills.node) as failed_node,
        case when next_started_at >= attempts.ended_at then greatest(next_started_at, next_logs.first_step_at) end
            as recovered_at,
        last_gaps.stalled_at,
        case when not coalesce(last_gaps.is_time_inferred, false) then last_gaps.stepped_at end as seen_working_at,
        case when last_gaps.attempt_id is null then logs.hung_at else last_gaps.hung_at end as hung_at,
        coalesce(
            case when last_gaps.attempt_id is null then logs.timeout_s else last_gaps.timeout_s end,
            -- With no log, SIGABRT is the mark that the NCCL watchdog leaves in job records.
            case
                when logs.attempt_id is null and (6 in (exit_signal, step_signal) or exit_code = 134)
                    then {{ watchdog_s }}
            end
        ) as timeout_s,
        last_gaps.usual_gap_s, last_gaps.pace_ratio, attempts.source_id, attempts.source_line
    from attempts
    left join last_gaps on last_gaps.attempt_id = attempts.attempt_id
    left join logs on logs.attempt_id = attempts.attempt_id
    left join logs as next_logs on next_logs.attempt_id = attempts.next_attempt_id
    left join kills on kills.attempt_id = attempts.attempt_id
    where attempts.ended_at is not null
),

stops as (
    select
        attempt_id as stop_id, cluster, job_id, attempt_id, 'restart' as recovery, outcome, failed_node, node_count,
        ended_at as occurred_at, recovered_at, outcome in ('NODE_FAIL', 'BOOT_FAIL') as is_certain,
        seen_working_at, stalled_at, hung_at, timeout_s, usual_gap_s, pace_ratio, source_id, source_line
    from endings
    where outcome != 'COMPLETED'
    union all
    select
        stop_id, pauses.cluster, pauses.job_id, pauses.attempt_id, recovery, 'PAUSED',
        case
            when abs({{ seconds_between('occurred_at', 'ended_at') }}) <= {{ before_s }} and outcome = 'RESIZING'
                then failed_node
        end, node_count, occurred_at, pauses.recovered_at, is_certain,
        null, pauses.stalled_at, pauses.hung_at, pauses.timeout_s, pauses.usual_gap_s, pauses.pace_ratio,
        pauses.source_id, pauses.source_line
    from {{ ref('int_pauses') }} as pauses
    left join (
        select attempts.attempt_id, ended_at, outcome, node_count, coalesce(failed_node, kills.node) as failed_node
        from attempts
        left join kills on kills.attempt_id = attempts.attempt_id
    ) as held on held.attempt_id = pauses.attempt_id
)

select
    *,
    hung_at is not null or coalesce(
        {{ seconds_between('stalled_at', 'occurred_at') }} > usual_gap_s + {{ var('hang_minutes') }} * 60, false
    ) as has_hung,
    least(
        {{ add_seconds('occurred_at', '-coalesce(timeout_s, 0) - ' ~ before_s) }},
        {{ add_seconds('least(stalled_at, hung_at)', -skew_s) }}
    ) as window_from,
    -- With no training log a hang can't be seen, but it ends like this, one timeout after its fault.
    case
        when outcome in ('FAILED', 'REQUEUED') and stalled_at is null and timeout_s is null
            then {{ add_seconds('occurred_at', -watchdog_s - before_s) }}
    end as unseen_hang_from,
    {{ add_seconds('occurred_at', var('fault_after_end_minutes') * 60) }} as window_to
from stops
-- Two steps with one stamp can each be followed by a pause, which is then one stop.
qualify row_number() over (
    partition by stop_id order by is_certain desc, occurred_at, recovered_at nulls last, source_line
) = 1
