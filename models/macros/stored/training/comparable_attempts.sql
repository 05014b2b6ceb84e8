{#
    One row per timed attempt of a named model, with its speed. Attempts with the same `work` do
    the same work per token, and those of one `kind` also have the same size and batch.
#}
{% macro stored_comparable_attempts() %}
    select
        timed.attempt_id, timed.run_id, timed.cluster, timed.platform, timed.model, timed.precision,
        timed.gpus, timed.stepping_s, timed.odd_ratio, timed.started_at,
        date_trunc('week', timed.started_at) as week,
        case
            when placed.blocks > placed.fewest_blocks then 'spread'
            when placed.node_count > 1 then 'packed'
        end as placement,
        ln(coalesce(timed.tokens_per_gpu_s, timed.tflops_per_gpu, 1 / timed.step_s)) as log_speed,
        coalesce(timed.tokens_per_gpu_s, timed.tflops_per_gpu) is not null as is_per_gpu,
        hash(
            timed.cluster, timed.platform, timed.model, timed.flops_per_token, timed.precision,
            timed.sequence_length, timed.tokens_per_gpu_s is null, not is_per_gpu
        ) as work,
        hash(work, timed.gpus, timed.global_batch) as kind
    from timed_attempts(from_day, to_day, only_cluster, only_platform) as timed
    left join mart_job_spread as placed using (attempt_id)
    where timed.model is not null
    order by timed.started_at, timed.attempt_id
{% endmacro %}

{# One row per reason for having no MFU, with the runs that have it. An attempt gives its first. #}
{% macro stored_mfu_gaps() %}
    select
        case
            when tflops_per_gpu is null and gpus is null then 'gpus'
            when tflops_per_gpu is null and tokens_per_gpu_s is null then 'tokens'
            when tflops_per_gpu is null then 'flops'
            when platform is null then 'platform'
            when precision is null then 'precision'
            when peak_tflops is null then 'peak'
            else 'over_peak'
        end as missing,
        count(distinct run_id) as runs,
        if(missing like '%peak', platform, null) as platform,
        if(missing like '%peak', precision, null) as precision
    from timed_attempts(from_day, to_day, only_cluster, only_platform)
    where mfu is null
    group by all
    order by runs desc, missing, 3, 4
{% endmacro %}
