-- One row per attempt with timed steps, at the pace of its median step.
{% set assumed = var('assumed_precision') %}

with paces as (
    select
        attempt_id,
        sum(steps)::bigint as steps,
        sum(duration_s) as stepping_s,
        median(duration_s / steps) as step_s,
        -- By way of the time per token, so that with a steady batch it is that of the median step.
        1 / median(duration_s / tokens) as tokens_per_s,
        median(tflops_per_gpu) as logged_tflops,
        max(gpus) as logged_gpus
    from {{ ref('int_step_work') }}
    group by attempt_id
),

-- A log with no job record is on its cluster's platform, if that has just one.
cluster_platforms as (
    select cluster, min(platform) as platform
    from {{ ref('dim_nodes') }}
    where gpus > 0
    group by cluster
    having count(platform) = count(*) and min(platform) = max(platform)
),

described as (
    select
        paces.*,
        attempts.cluster,
        attempts.run_id,
        attempts.job_id,
        {{ from_epoch_microseconds('attempts.from_us') }} as started_at,
        {{ from_epoch_microseconds('attempts.to_us') }} as ended_at,
        coalesce(setups.model, attempts.job_name) as model,
        coalesce(places.platform, setups.platform, cluster_platforms.platform) as platform,
        setups.software,
        coalesce(setups.precision, {{ "'" ~ assumed ~ "'" if assumed else 'null' }}) as precision,
        setups.precision is null and {{ 'true' if assumed else 'false' }} as is_precision_assumed,
        nullif(coalesce(paces.logged_gpus, attempts.gpus), 0)::bigint as gpus,
        setups.nodes,
        setups.global_batch,
        setups.sequence_length,
        coalesce(paces.tokens_per_s, setups.global_batch / paces.step_s * setups.sequence_length) as job_tokens_per_s,
        coalesce(setups.flops_per_token, 6 * setups.parameters) as flops_per_token,
        setups.flops_per_token is not null as are_flops_stated,
        setups.timed_s,
        setups.status,
        setups.gpus_assumption,
        case when places.platform is null then setups.platform_assumption end as platform_assumption
    from paces
    inner join {{ ref('int_ledger_attempts') }} as attempts on attempts.attempt_id = paces.attempt_id
    left join {{ ref('int_attempt_setups') }} as setups on setups.attempt_id = paces.attempt_id
    left join {{ ref('int_attempt_places') }} as places on places.attempt_id = paces.attempt_id
    left join cluster_platforms on cluster_platforms.cluster = attempts.cluster
),

rated as (
    select
        *,
        job_tokens_per_s / gpus as tokens_per_gpu_s,
        coalesce(logged_tflops, job_tokens_per_s / gpus * flops_per_token / 1e12) as tflops_per_gpu
    from described
)

select
    attempt_id,
    cluster,
    run_id,
    job_id,
    started_at,
    ended_at,
    model,
    rated.platform,
    software,
    rated.precision,
    is_precision_assumed,
    gpus,
    nodes,
    global_batch,
    sequence_length,
    steps,
    stepping_s,
    step_s,
    tokens_per_gpu_s,
    tflops_per_gpu,
    case
        when logged_tflops is not null then 'logged'
        when tflops_per_gpu is not null and are_flops_stated then 'flops_per_token'
        when tflops_per_gpu is not null then 'parameters'
    end as tflops_basis,
    flops_per_token,
    peaks.dense_tflops as peak_tflops,
    -- More than the peak shows that the precision, the platform or the count of FLOPs is wrong.
    case when tflops_per_gpu <= peaks.dense_tflops then tflops_per_gpu / peaks.dense_tflops end as mfu,
    timed_s,
    status,
    case when logged_gpus is not null or gpus is null then gpus_assumption end as gpus_assumption,
    platform_assumption
from rated
left join {{ ref('dim_peaks') }} as peaks
    on peaks.platform = lower(rated.platform) and peaks.precision = rated.precision
