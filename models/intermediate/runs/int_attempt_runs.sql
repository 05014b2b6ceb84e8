-- One row per attempt, on record or known only from its log, with its run.
-- Attempts gather into jobs, jobs that share a checkpoint folder into chains, and chains that share
-- a user and a name into runs.
{{ config(meta={
    'partitioned_by': 'job_key',
    'partition_inputs': {
        'int_attempts': 'job_key',
        'int_training_attempts': 'job_key',
        'int_run_jobs': 'job_key',
        'int_folder_chains': 'job_key',
        'int_name_links': 'job_key',
    },
}) }}

select
    attempts.attempt_id,
    attempts.job_key,
    coalesce(
        attempts.stated_run_id, jobs.stated_run_id, by_name.first_job_key, by_folder.first_job_key, attempts.job_key
    ) as run_id,
    -- The same, without the links that rest on a name alone.
    coalesce(attempts.stated_run_id, jobs.stated_run_id, by_folder.first_job_key, attempts.job_key) as chain_id
from {{ ref('int_known_attempts') }} as attempts
left join (select * from {{ ref('int_run_jobs') }} where stated_run_id is not null) as jobs
    on jobs.job_key = attempts.job_key and jobs.cluster = attempts.cluster
left join {{ ref('int_folder_chains') }} as by_folder on by_folder.job_key = attempts.job_key
left join {{ ref('int_name_links') }} as by_name on by_name.job_key = attempts.job_key
