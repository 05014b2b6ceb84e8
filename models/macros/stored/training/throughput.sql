{#
    Effective throughput: the work that advanced training, over all the ledger's time, for the runs
    whose work is known. One row in all, or one per value of the dimension. No row for an empty ledger.
#}
{% macro stored_effective_throughput() %}
    select
        case coalesce(dimension::varchar, 'all')
            when 'all' then null
            when 'run' then run_id
            when 'cluster' then cluster
            when 'platform' then platform
            when 'day' then day::varchar
            when 'week' then {{ week_of('day') }}::varchar
            else error('the dimension is run, cluster, platform, day or week')
        end as name,
        sum(kept_tokens) / nullif(3600 * sum(gpu_hours) filter (kept_tokens is not null), 0) as tokens_per_gpu_s,
        sum(kept_tflops_hours) / nullif(sum(gpu_hours) filter (kept_tflops_hours is not null), 0) as tflops_per_gpu,
        sum(kept_tflops_hours) filter (peak_tflops is not null) / nullif(sum(gpu_hours * peak_tflops), 0) as mfu,
        sum(kept_tflops_hours) / nullif(sum(kept_gpu_hours) filter (kept_tflops_hours is not null), 0)
            as stepping_tflops_per_gpu,
        sum(gpu_hours) as total_gpu_hours,
        coalesce(sum(gpu_hours) filter (kept_tokens is not null), 0) as tokens_gpu_hours,
        coalesce(sum(gpu_hours) filter (kept_tflops_hours is not null), 0) as tflops_gpu_hours,
        coalesce(sum(gpu_hours) filter (peak_tflops is not null), 0) as mfu_gpu_hours,
        count(distinct run_id) filter (coalesce(kept_tokens, kept_tflops_hours) is not null) as runs,
        bool_or(are_tflops_estimated) as are_tflops_estimated,
        bool_or(is_precision_assumed) as is_precision_assumed
    from mart_throughput_daily
    where cluster = coalesce(only_cluster::varchar, cluster) and run_id = coalesce(only_run::varchar, run_id)
        and (only_platform::varchar is null or platform = only_platform::varchar)
        and day >= coalesce(from_day::date, day) and day < coalesce(to_day::date, day + 1)
    group by 1
    order by 1 nulls last
{% endmacro %}

{#
    The pace of the attempts that ran in the period, weighted by their GPU time in steps: one row
    per run, or per platform, software version and precision.
#}
{% macro stored_throughput() %}
    with chosen as (
        select
            *,
            case dimension
                when 'run' then [run_id]
                when 'platform' then [platform, precision]
                when 'software' then [platform, precision, software]
                else error('the dimension is run, platform or software')
            end as key,
            -- A run of unknown size still has a step time.
            stepping_s * coalesce(gpus, 1) as weight
        from ({{ stored_timed_attempts() }})
    )

    select
        {%- for column in ('run_id', 'cluster', 'model', 'platform', 'software', 'precision', 'tflops_basis', 'status') %}
        case when count(distinct {{ column }}) > 1 then 'mixed' else min({{ column }}) end as {{ column }},
        {%- endfor %}
        {%- for column in ('gpus', 'nodes', 'global_batch', 'sequence_length', 'peak_tflops') %}
        case when count(distinct {{ column }}) = 1 then min({{ column }}) end as {{ column }},
        {%- endfor %}
        {%- for column in ('tokens_per_gpu_s', 'tflops_per_gpu', 'mfu') %}
        sum({{ column }} * weight) / sum(weight) filter ({{ column }} is not null) as {{ column }},
        {%- endfor %}
        sum(step_s * steps) / sum(steps) as step_s,
        count(distinct run_id) as runs,
        count(*) as attempts,
        sum(steps)::bigint as steps,
        sum(stepping_s) as stepping_s,
        sum(stepping_s * gpus) / 3600 as gpu_hours,
        sum(timed_s) as timed_s,
        min(started_at) as started_at,
        bool_or(is_precision_assumed) as is_precision_assumed
    from chosen
    group by key
    order by sum(weight) desc, key
{% endmacro %}

{# One row per attempt with timed steps that ran in the period. #}
{% macro stored_timed_attempts() -%}
    select *, {{ var('slow_step_ratio') }}::double as odd_ratio
    from fct_attempt_throughput
    where cluster = coalesce(only_cluster::varchar, cluster)
        and (only_platform::varchar is null or platform = only_platform::varchar)
        and coalesce(ended_at > from_day::date, true) and coalesce(started_at < to_day::date, true)
{%- endmacro %}
