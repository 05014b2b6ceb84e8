-- One row per run in the goodput ledger, or beside it.
{{ config(meta={
    'published_as': 'dim_runs',
    'partitioned_by': 'run_id',
    'partition_inputs': {'int_ledger_attempts': 'run_id'},
}) }}

with runs as (
    select
        run_id,
        {%- for column in ('cluster', 'job_name', 'user_name', 'account', 'workload') %}
        max_by({{ column }}, case when {{ column }} is not null then place_in_run end) as {{ column }},
        {%- endfor %}
        {{ from_epoch_microseconds('min(from_us)') }} as started_at,
        {{ from_epoch_microseconds('max(to_us)') }} as ended_at,
        count(*) as attempts,
        max(gpus)::bigint as gpus,
        sum((to_us - from_us) / 3.6e9 * gpus)::double as held_gpu_hours,
        bool_or(is_training) as is_training
    from {{ ref('int_ledger_attempts') }}
    group by run_id
),

named as (
    select *, ' ' || {{ words_of('workload') }} || ' ' as words from runs
)

select
    run_id,
    cluster,
    job_name,
    user_name,
    account as team,
    workload,
    started_at,
    ended_at,
    attempts,
    gpus,
    case
        when {{ is_rl('words') }} then {{ var('target_goodput_rl') }}
        when {{ is_pretraining('words') }} then {{ var('target_goodput_pretraining') }}
    end::double as target_goodput,
    held_gpu_hours,
    is_training
from named
