-- One row per attempt and day in the goodput ledger, with the work that was kept of it.
{{ config(meta={
    'partitioned_by': 'run_id',
    'partition_inputs': {
        'int_attempt_goodput': 'run_id',
        'int_ledger_attempts': 'run_id',
        'fct_attempt_throughput': 'run_id',
        'int_training_events': {'through': 'int_ledger_attempts', 'column': 'attempt_id'},
        'int_attempt_places': {'through': 'int_ledger_attempts', 'column': 'attempt_id'},
    },
}) }}

with ledger as (
    select
        cluster, run_id, attempt_id, day, sum(gpu_hours) as gpu_hours,
        sum(case when bucket in ('productive', 'slowdown') or cause = 'during_steps' then gpu_hours else 0 end)
            as kept_gpu_hours
    from {{ ref('int_attempt_goodput') }}
    where gpu_hours is not null
    group by cluster, run_id, attempt_id, day
),

-- Work over time, and not a median, so that slow steps weigh as long as they lasted.
days as (
    select
        attempt_id,
        started_at::date as day,
        sum(steps) / sum(duration_s) as steps_per_s,
        sum(tokens) / sum(case when tokens is not null then duration_s end) as tokens_per_s,
        sum(tflops_per_gpu * duration_s) / sum(case when tflops_per_gpu is not null then duration_s end) as tflops
    from {{ ref('int_step_work') }}
    group by attempt_id, started_at::date
),

-- The ledger has the GPUs that the job held, which can be more than those that trained.
paced as (
    select
        ledger.*,
        levels.platform,
        case when levels.mfu is not null then levels.peak_tflops end as peak_tflops,
        coalesce(
            days.tokens_per_s, levels.tokens_per_gpu_s * levels.gpus * coalesce(days.steps_per_s * levels.step_s, 1)
        ) / nullif(attempts.gpus, 0) as tokens_per_gpu_s,
        coalesce(
            days.tflops,
            case
                when levels.tflops_basis != 'logged'
                    then days.tokens_per_s / levels.gpus * levels.flops_per_token / 1e12
            end,
            levels.tflops_per_gpu * coalesce(days.steps_per_s * levels.step_s, 1)
        ) * levels.gpus / nullif(attempts.gpus, 0) as tflops_per_gpu,
        levels.tflops_basis,
        levels.is_precision_assumed,
        max(ledger.kept_gpu_hours) over (partition by ledger.attempt_id) = 0 as kept_nothing
    from ledger
    left join {{ ref('int_ledger_attempts') }} as attempts on attempts.attempt_id = ledger.attempt_id
    left join {{ ref('fct_attempt_throughput') }} as levels on levels.attempt_id = ledger.attempt_id
    left join days on days.attempt_id = ledger.attempt_id and days.day = ledger.day
),

runs as (
    select
        run_id, count(tokens_per_gpu_s) > 0 as has_tokens, count(tflops_per_gpu) > 0 as has_tflops,
        max(peak_tflops) as peak_tflops, max(platform) as platform
    from paced
    group by run_id
)

-- An attempt that died before its first step has no pace, but its time counts against its run's.
select
    paced.attempt_id,
    day,
    paced.cluster,
    paced.run_id,
    coalesce(paced.platform, places.platform, runs.platform) as platform,
    gpu_hours,
    kept_gpu_hours,
    kept_gpu_hours * 3600 * coalesce(tokens_per_gpu_s, case when kept_nothing and has_tokens then 0 end) as kept_tokens,
    kept_gpu_hours * coalesce(tflops_per_gpu, case when kept_nothing and has_tflops then 0 end) as kept_tflops_hours,
    coalesce(paced.peak_tflops, case when kept_nothing then runs.peak_tflops end) as peak_tflops,
    coalesce(tflops_basis = 'parameters', false) as are_tflops_estimated,
    coalesce(is_precision_assumed and paced.peak_tflops is not null, false) as is_precision_assumed
from paced
inner join runs on runs.run_id = paced.run_id
left join {{ ref('int_attempt_places') }} as places on places.attempt_id = paced.attempt_id
