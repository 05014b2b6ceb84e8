-- One row per attempt, numbered, and with an end to count up to even while it runs.
{{ config(meta={
    'partitioned_by': 'job_id',
    'partition_inputs': {'int_deduped_jobs': 'job_id', 'int_open_jobs': 'job_id'},
}) }}

with numbered as (
    select
        *,
        row_number() over by_job as attempt,
        lag(coalesce(ended_at, started_at, submitted_at)) over by_job as previous_ended_at,
        lead(started_at) over by_job as next_started_at,
        lag(user_name) over by_job as previous_user_name
    from {{ ref('int_deduped_jobs') }}
    window by_job as (
        partition by cluster, job_id
        order by coalesce(started_at, submitted_at, ended_at) nulls last, started_at nulls last, state
    )
),

-- After a long pause, or under another user, the scheduler has given the id to another job.
chained as (
    select
        *,
        max(case
            when attempt = 1 or user_name != previous_user_name then attempt
            when {{ seconds_between('previous_ended_at', 'coalesce(submitted_at, started_at)') }}
                > {{ var('run_gap_hours') }} * 3600 then attempt
        end) over (partition by cluster, job_id order by attempt) as first_attempt,
        case
            when ended_at is not null then coalesce(elapsed_s, {{ seconds_between('started_at', 'ended_at') }})
            when started_at is not null then coalesce(
                least(elapsed_s, {{ seconds_between('started_at', 'next_started_at') }}),
                {{ seconds_between('started_at', 'data_until') }}
            )
        end as run_s,
        -- Slurm lists no GPU for any job until its accounting is told to track them.
        case
            when gpus > 0 or recorded_by is null or started_at is null
                or {{ seconds_between('started_at', 'first_gpu_at') }} <= {{ var('silent_days') }} * 86400
                then gpus
        end as known_gpus
    from numbered
    left join {{ ref('int_open_jobs') }} using (cluster, job_id)
    left join {{ ref('int_first_gpu_jobs') }} using (cluster)
)

select
    {{ stable_id(['cluster', 'job_id', 'started_at is null'], 'coalesce(started_at, submitted_at)') }} as attempt_id,
    cluster,
    job_id,
    attempt,
    run_id as stated_run_id,
    cluster || '/' || job_id || case when first_attempt > 1 then '/' || first_attempt else '' end as job_key,
    job_name,
    user_name,
    account,
    coalesce(
        workload,
        {%- for rule in var('workloads') %}
        case when {{ job_matches(rule) }} then '{{ rule.workload }}' end,
        {%- endfor %}
        null
    ) as workload,
    submitted_at,
    started_at,
    ended_at,
    case when started_at is not null then greatest(
        ended_at,
        {{ add_seconds('started_at', 'run_s') }},
        case when ended_at is null then {{ add_seconds('started_at', 'run_s + suspended_s') }} end
    ) end as counted_until,
    state,
    -- A script can outlive its work. A step that merely exited badly counts if it ended the job.
    case
        when state = 'COMPLETED' and (
            step_signal is not null
            or {{ seconds_between('step_failed_at', 'ended_at') }} <= {{ var('fault_before_end_minutes') }} * 60
        ) then 'FAILED'
        else state
    end as outcome,
    known_gpus as gpus,
    case when known_gpus is not null then least(known_gpus, coalesce(
        standby_gpus,
        {%- for rule in var('standby') %}
        case when {{ job_matches(rule) }} then {{ 'floor(known_gpus / %d)::bigint * %d' % (rule.of, rule.gpus) }} end,
        {%- endfor %}
        0
    )) end as standby_gpus,
    case when started_at is null then 0 else known_gpus * run_s / 3600 end as gpu_hours,
    case when started_at is null then 0 else run_s end as elapsed_s,
    coalesce(
        ended_at is null and run_s > coalesce(time_limit_s + 86400, {{ var('runaway_days') }} * 86400), false
    ) as is_runaway,
    job_id_raw,
    partition_name,
    qos,
    gpu_type,
    -- Slurm writes 0:0 until a job ends.
    case when ended_at is not null then exit_code end as exit_code,
    case when ended_at is not null then exit_signal end as exit_signal,
    cancelled_by,
    failed_node,
    restarts,
    suspended_s,
    time_limit_s,
    node_count,
    array_tasks,
    failed_steps,
    step_signal,
    step_failed_at,
    recorded_by,
    exported_at,
    stated_cluster,
    host_list_key,
    source_id,
    source_line
from chained
