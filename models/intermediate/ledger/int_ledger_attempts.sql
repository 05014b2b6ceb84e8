-- One row per attempt in the goodput ledger, with how it ended and how it can be accounted for.
{{ config(meta={
    'partitioned_by': 'run_id',
    'partition_inputs': {
        'int_attempt_runs': 'run_id',
        'int_attempts': {'through': 'int_attempt_runs', 'column': 'attempt_id'},
        'int_training_attempts': {'through': 'int_attempt_runs', 'column': 'attempt_id'},
        'int_training_events': {'through': 'int_attempt_runs', 'column': 'attempt_id'},
        'int_judged_interruptions': {'through': 'int_attempt_runs', 'column': 'attempt_id'},
    },
}) }}

with logs as (
    select
        attempt_id,
        bool_or(event in ('step', 'checkpoint') and step is not null) as has_progress,
        bool_or(event in ('step', 'checkpoint')) as has_work,
        bool_or(event in ('restore', 'training_start')) as has_opening,
        bool_or(event = 'job_start') as has_launch,
        bool_or(event = 'job_end') as has_end,
        max(case when event = 'watchdog_timeout' then started_at end) as hung_at
    from {{ ref('int_training_events') }}
    where attempt_id is not null
    group by attempt_id
),

endings as (
    select attempt_id, min(interruption_id) as interruption_id
    from {{ ref('int_judged_interruptions') }}
    left join (select attempt_id, outcome, ended_at from {{ ref('int_attempts') }}) as attempts using (attempt_id)
    -- A job that is resized goes on as another attempt.
    where attempt_id is not null and (
        coalesce(recovery, '') not in ('rollback', 'replica')
        or (recovery = 'rollback' and outcome = 'RESIZING' and recovered_at >= ended_at)
    )
    group by attempt_id
),

attempts as (
    select
        attempt_id,
        runs.run_id,
        runs.chain_id,
        coalesce(recorded.cluster, logged.cluster) as cluster,
        coalesce(recorded.job_id, logged.job_id) as job_id,
        recorded.job_name,
        recorded.user_name,
        recorded.account,
        recorded.workload,
        ' ' || coalesce({{ words_of('recorded.workload') }}, '') || ' ' as workload_words,
        recorded.stated_run_id is not null as is_run_stated,
        recorded.submitted_at,
        coalesce(recorded.started_at, logged.started_at) as started_at,
        coalesce(logged.ended_at, recorded.counted_until) as ended_at,
        coalesce({{ seconds_between('recorded.started_at', 'recorded.counted_until') }} - recorded.elapsed_s, 0)
            as suspended_s,
        coalesce(logged.gpus, recorded.gpus) - coalesce(recorded.standby_gpus, 0) as gpus,
        coalesce(recorded.standby_gpus, 0) as standby_gpus,
        recorded.outcome,
        recorded.attempt_id is not null as has_job_record,
        endings.interruption_id,
        -- A log that stops, and whose job is launched again, died without logging why.
        coalesce(logged.has_crash or (
            not logged.has_job_record and not logged.has_ended
            and lead(attempt_id) over (
                partition by logged.cluster, logged.job_id order by logged.started_at
            ) is not null
        ), false) as has_crash,
        logs.hung_at,
        coalesce(logs.has_work, false) as has_work,
        coalesce(logs.has_end, false) as has_logged_end,
        -- A log with no step shows that none was made, unless it is the kind of log that shows none.
        case
            when logs.has_work then logs.has_progress
            else logs.has_opening or (logs.has_launch and bool_or(logs.has_progress) over (partition by runs.run_id))
        end as is_measured
    from {{ ref('int_attempts') }} as recorded
    full join {{ ref('int_training_attempts') }} as logged using (attempt_id)
    inner join {{ ref('int_attempt_runs') }} as runs using (attempt_id)
    left join logs using (attempt_id)
    left join endings using (attempt_id)
),

judged as (
    select
        *,
        row_number() over (partition by run_id order by started_at, ended_at, attempt_id) as place_in_run,
        interruption_id is null
            and (has_crash or coalesce(outcome in ('FAILED', 'OUT_OF_MEMORY'), false)) as failed_by_itself,
        interruption_id is not null or has_crash
            or coalesce(outcome in ('FAILED', 'OUT_OF_MEMORY', 'PREEMPTED', 'REQUEUED', 'NODE_FAIL'), false)
            as loses_unsaved_work
    from attempts
    where started_at <= ended_at
        and case when is_measured then coalesce(gpus > 0, true) else has_job_record and gpus > 0 end
)

select
    attempt_id,
    run_id,
    place_in_run,
    chain_id,
    is_run_stated,
    has_job_record,
    has_logged_end,
    cluster,
    job_id,
    job_name,
    user_name,
    account,
    workload,
    {{ epoch_microseconds('submitted_at') }} as submitted_us,
    {{ epoch_microseconds('started_at') }} as from_us,
    {{ epoch_microseconds('ended_at') }} as to_us,
    {{ epoch_microseconds('hung_at') }} as hung_us,
    round(greatest(suspended_s, 0) * 1e6)::bigint as suspended_us,
    gpus,
    standby_gpus,
    outcome,
    interruption_id,
    case when is_measured then 'measured' else 'estimated' end as method,
    interruption_id is not null or has_crash as is_broken,
    interruption_id is not null or (has_crash and not has_job_record) as awaits_restart,
    loses_unsaved_work,
    -- A later attempt that fails by itself may be the same mistake, made again from the start.
    coalesce(place_in_run < max(case when not failed_by_itself then place_in_run end) over of_run, false) as is_resumed,
    coalesce(outcome in ('TIMEOUT', 'DEADLINE', 'CANCELLED'), false) and not loses_unsaved_work
        and place_in_run < max(place_in_run) over of_run as is_stopped_midway,
    -- With no step on record, the workload decides, and else whether a step could have gone unlogged.
    bool_or(
        has_work or {{ names_training('workload_words') }}
        or (is_measured is not true and not {{ names_other_work('workload_words') }})
    ) over of_run as is_training
from judged
window of_run as (partition by run_id)
