-- One row per attempt of which a table or its log says what it trained, and on what.
{{ config(materialized='ephemeral') }}
{% set facts = ['model', 'software', 'precision', 'platform', 'parameters', 'flops_per_token', 'global_batch',
    'sequence_length', 'nodes', 'timed_s', 'status', 'gpus_assumption'] %}

with attempts as (
    select logged.attempt_id, logged.cluster, logged.job_id, recorded.job_id_raw, logged.ended_at
    from {{ ref('int_training_attempts') }} as logged
    left join {{ ref('int_attempts') }} as recorded on recorded.attempt_id = logged.attempt_id
),

names as (
    select attempt_id, cluster, job_id, ended_at from attempts
    union
    -- An array task's log uses the task's own job number.
    select attempt_id, cluster, job_id_raw, ended_at from attempts where job_id_raw is not null
),

homes as (
    select *, min(cluster) over (partition by job_id) = max(cluster) over (partition by job_id) as has_one_cluster
    from names
),

-- What a person states outranks what a log says, and then the later outranks the earlier,
-- but a whole log outranks a copy that was cut short.
stated as (
    select
        homes.attempt_id,
        setups.*,
        row_number() over (
            partition by homes.attempt_id
            order by setups.recorded_by is null, setups.valid_from nulls first, setups.timed_s is not null,
                sources.exported_at, setups.source_id, setups.source_line
        ) as standing
    from homes
    inner join {{ ref('stg_raw_training_setups') }} as setups on setups.job_id = homes.job_id
    inner join {{ ref('stg_raw_sources') }} as sources on sources.source_id = setups.source_id
    where coalesce(setups.cluster = homes.cluster, homes.has_one_cluster)
        and coalesce(setups.valid_from < homes.ended_at, true)
)

select
    attempt_id,
    {%- for fact in facts %}
    max_by({{ fact }}, case when {{ fact }} is not null then standing end) as {{ fact }},
    {%- endfor %}
    nullif(max_by(coalesce(platform_assumption, ''), case when platform is not null then standing end), '')
        as platform_assumption
from stated
group by attempt_id
