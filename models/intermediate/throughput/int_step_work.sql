-- One row per logged stretch of steps made by all of an attempt's replicas, with its time and work.
{{ config(materialized='ephemeral') }}

with logged as (
    select
        attempt_id,
        started_at,
        coalesce(steps, 1) as steps,
        coalesce(step_s * coalesce(steps, 1), {{ seconds_between('started_at', 'ended_at') }}) as duration_s,
        step,
        nullif(tokens, 0) as tokens,
        nullif(tflops_per_gpu, 0) as tflops_per_gpu,
        gpus,
        replicas
    from {{ ref('int_training_events') }}
    where event = 'step' and attempt_id is not null
),

strengths as (
    select attempt_id, max(replicas) as replicas, count(duration_s) > 0 as has_durations from logged group by attempt_id
),

-- Where a log says only when steps begin, each row lasts until the next.
untimed as (
    select
        attempt_id, started_at, steps, tokens, tflops_per_gpu, gpus, logged.replicas,
        case when lead(step) over in_time > step then
            steps * {{ seconds_between(
                'started_at', 'lead(started_at) over in_time'
            ) }} / ((lead(step) over in_time) - step)
        end as duration_s
    from logged
    inner join strengths using (attempt_id)
    where not has_durations
    window in_time as (partition by attempt_id order by started_at, step)
),

timed as (
    select attempt_id, started_at, steps, tokens, tflops_per_gpu, gpus, replicas, duration_s from logged
    union all
    select * from untimed
)

select attempt_id, started_at, steps, duration_s, tokens, tflops_per_gpu, gpus
from timed
inner join strengths using (attempt_id)
where duration_s > 0 and coalesce(timed.replicas = strengths.replicas, true)
