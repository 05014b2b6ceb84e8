-- One row per attempt, on record or known only from its log.
{{ config(materialized='ephemeral') }}

select
    attempt_id,
    coalesce(recorded.cluster, logged.cluster) as cluster,
    coalesce(recorded.job_key, logged.job_key) as job_key,
    recorded.stated_run_id,
    recorded.user_name,
    recorded.job_name,
    logged.checkpoint_dir,
    coalesce(recorded.started_at, logged.started_at) as started_at,
    coalesce(logged.ended_at, recorded.counted_until) as ended_at,
    regexp_extract(coalesce(recorded.job_id, logged.job_id), '^[0-9]+_[0-9]+$', 0) != '' as is_array_task,
    coalesce(logged.gpus, recorded.gpus, 1) > 0 as may_have_gpus
from {{ ref('int_attempts') }} as recorded
full join {{ ref('int_training_attempts') }} as logged using (attempt_id)
