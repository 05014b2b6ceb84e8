-- One row per job, with what could link it to others.
{{ config(meta={
    'partitioned_by': 'job_key',
    'partition_inputs': {'int_attempts': 'job_key', 'int_training_attempts': 'job_key'},
}) }}

select
    job_key,
    cluster,
    case when min(stated_run_id) = max(stated_run_id) then min(stated_run_id) end as stated_run_id,
    coalesce(max(user_name), '') as user_name,
    max(job_name) as job_name,
    max(checkpoint_dir) as checkpoint_dir,
    min(started_at) as started_at,
    max(ended_at) as ended_at,
    count(stated_run_id) = 0 and count(started_at) > 0 and bool_or(may_have_gpus and not is_array_task) as can_link
from {{ ref('int_known_attempts') }} as attempts
group by job_key, cluster
