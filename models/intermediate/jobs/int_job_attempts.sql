-- One row per attempt.
{{ config(meta={
    'published_as': 'fct_job_attempts',
    'partitioned_by': 'attempt_id',
    'partition_inputs': {
        'int_attempts': 'attempt_id',
        'int_attempt_runs': 'attempt_id',
        'int_host_lists': {'through': 'int_attempts', 'column': 'host_list_key'},
        'int_node_names': {'through': 'int_attempts', 'column': 'stated_node', 'other_column': 'failed_node'},
    },
}) }}

with sizes as (
    select distinct host_list_key, stated_cluster, listed_nodes as node_count from {{ ref('int_host_lists') }}
),

attempts as (
    select attempts.*, coalesce(names.node, lower(attempts.failed_node)) as failed_node_name
    from {{ ref('int_attempts') }} as attempts
    left join {{ ref('int_node_names') }} as names
        on names.stated_cluster = attempts.stated_cluster and names.stated_node = attempts.failed_node
)

select
    attempt_id,
    cluster,
    job_id,
    attempt,
    run_id,
    job_name,
    user_name,
    account,
    workload,
    submitted_at,
    started_at,
    ended_at,
    counted_until,
    state,
    gpus,
    case when started_at is null then 0 else coalesce(sizes.node_count, attempts.node_count) end as node_count,
    gpu_hours,
    outcome,
    elapsed_s,
    is_runaway,
    job_id_raw,
    partition_name,
    qos,
    gpu_type,
    exit_code,
    exit_signal,
    cancelled_by,
    failed_node_name as failed_node,
    restarts,
    suspended_s,
    time_limit_s,
    array_tasks,
    failed_steps,
    step_signal,
    step_failed_at,
    standby_gpus,
    source_id,
    source_line
from attempts
inner join (select attempt_id, run_id from {{ ref('int_attempt_runs') }}) as runs using (attempt_id)
left join sizes using (host_list_key, stated_cluster)
