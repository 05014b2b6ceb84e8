-- One row per attempt, in the most trustworthy state that any export saw.
{{ config(meta={'partitioned_by': 'job_key', 'partition_inputs': {'int_job_records': 'job_key'}}) }}
{% set from_the_best = ['started_at', 'ended_at', 'state', 'array_tasks', 'recorded_by', 'source_id',
    'source_line', 'as_of', 'exported_at'] %}
{% set from_any = ['gpus', 'run_id', 'job_name', 'user_name', 'account', 'workload', 'job_id_raw',
    'partition_name', 'qos', 'gpu_type', 'restarts', 'time_limit_s', 'node_count', 'failed_steps',
    'step_signal', 'step_failed_at', 'standby_gpus'] %}
{% set of_that_ending = ['elapsed_s', 'suspended_s', 'exit_code', 'exit_signal', 'cancelled_by', 'failed_node'] %}

-- Most jobs have one record, and skip the merge.
with repeated as (
    select job_key from {{ ref('int_job_records') }} group by job_key having count(*) > 1
),

keyed as (
    select
        *,
        case when started_at is null then coalesce(
            submitted_at, max(submitted_at) over (partition by placed_cluster, job_key, shown_id, known_at)
        ) end as waiting_since
    from {{ ref('int_job_records') }}
    where job_key in (select job_key from repeated)
),

ranked as (
    select
        *,
        row_number() over by_trust as trust,
        row_number() over (
            partition by placed_cluster, job_key, started_at, waiting_since, recorded_by is null
            order by state in ('PENDING', 'RUNNING', 'SUSPENDED'), state = 'PENDING', {{ newest_first('keyed') }}
        ) as place_in_kind,
        (ended_at is not distinct from first_value(ended_at) over by_trust)
            and state = first_value(state) over by_trust as has_best_ending
    from keyed
    window by_trust as (
        partition by placed_cluster, job_key, started_at, waiting_since
        order by
            state in ('PENDING', 'RUNNING', 'SUSPENDED'),
            state = 'PENDING',
            -- jobcomp has the GPUs that were asked for, and no state for a requeue.
            recorded_by is not distinct from 'jobcomp',
            case when ended_at is null then elapsed_s end desc nulls last,
            {{ newest_first('keyed') }}
    )
),

-- What the best record lacks comes from the next. A plain table's newer row replaces its older.
furthest as (
    select
        placed_cluster as cluster,
        job_key,
        min_by(shown_id, trust) as job_id,
        coalesce(min_by(submitted_at, trust) filter (where submitted_at is not null), waiting_since) as submitted_at,
        {%- for column in from_the_best %}
        min({{ column }}) filter (where trust = 1) as {{ column }},
        {%- endfor %}
        {%- for column in from_any %}
        min_by({{ column }}, trust) filter (where {{ column }} is not null) as {{ column }},
        {%- endfor %}
        {%- for column in of_that_ending %}
        min_by({{ column }}, trust) filter (where {{ column }} is not null and has_best_ending) as {{ column }},
        {%- endfor %}
        min_by(host_list_key, trust) filter (where host_list_key is not null) as host_list_key,
        coalesce(min_by(stated_cluster, trust) filter (where host_list_key is not null), max(stated_cluster))
            as stated_cluster
    from ranked
    where recorded_by is not null or place_in_kind = 1
    group by placed_cluster, job_key, ranked.started_at, waiting_since
)

select
    placed_cluster as cluster, job_key, shown_id as job_id, submitted_at,
    {{ (from_the_best + from_any + of_that_ending) | join(', ') }}, host_list_key, stated_cluster
from {{ ref('int_job_records') }} as records
where not exists (select 1 from repeated where repeated.job_key = records.job_key)

union all

-- A job seen waiting, and later seen to start, is one attempt. Having no nodes, it may have been
-- given no cluster.
select waiting.*
from furthest as waiting
where waiting.state != 'PENDING' or waiting.started_at is not null or not exists (
    select 1
    from furthest as later
    where later.job_key = waiting.job_key
        and (later.cluster = waiting.cluster or waiting.cluster = 'default')
        and later.started_at is not null
        and later.started_at >= coalesce(waiting.submitted_at, later.started_at)
)
