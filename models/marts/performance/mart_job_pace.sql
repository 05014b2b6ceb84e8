-- One row per attempt with a timed step.
with platforms as (
    select attempt_id, nullif(platform, 'mixed') as platform
    from {{ ref('int_attempt_places') }}
),

losses as (
    select
        attempt_id,
        sum(case when bucket = 'slowdown' then gpu_hours else 0 * gpu_hours end) as slowdown_gpu_hours,
        sum(case when bucket in ('productive', 'slowdown', 'lost_work') then gpu_hours else 0 * gpu_hours end)
            as step_gpu_hours,
        max_by(cause, case when bucket = 'slowdown' and cause is not null then hours end) as cause
    from {{ ref('fct_attempt_goodput') }}
    where method = 'measured'
    group by attempt_id
)

select
    paces.attempt_id,
    paces.cluster,
    platform,
    run_id,
    job_id,
    job_name,
    gpus::bigint as gpus,
    {{ from_epoch_microseconds('from_us') }} as started_at,
    {{ from_epoch_microseconds('to_us') }} as ended_at,
    platforms.attempt_id is not null and is_behind is not null as is_searched,
    timed_rows,
    timed_steps::bigint as timed_steps,
    like_attempts,
    baseline_from,
    baseline_s::double as baseline_s,
    median_s::double as median_s,
    is_slow,
    expected_p99_s::double as expected_p99_s,
    p99_s::double as p99_s,
    has_slow_tail,
    unhindered_s::double as unhindered_s,
    step_gpu_hours,
    slowdown_gpu_hours,
    cause,
    lead_id as straggler_id
from {{ ref('int_job_paces') }} as paces
left join platforms on platforms.attempt_id = paces.attempt_id
left join losses on losses.attempt_id = paces.attempt_id
left join {{ ref('int_straggler_attempts') }} as blamed on blamed.attempt_id = paces.attempt_id
