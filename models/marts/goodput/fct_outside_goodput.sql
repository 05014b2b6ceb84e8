-- One row per attempt, day and reason why some of its time is not in the goodput ledger.
{{ config(meta={
    'partitioned_by': 'run_id',
    'partition_inputs': {'int_attempt_ledger': 'run_id'},
}) }}

with reasons as (
    select
        *,
        case
            when bucket in ('between_jobs', 'restart_wait', 'queue_wait') or cause = 'not_queued' then 'between_jobs'
            else 'never_trained'
        end as reason
    from {{ ref('int_attempt_ledger') }}
    where not is_in_goodput
)

select
    cluster,
    run_id,
    attempt_id,
    job_id,
    day,
    reason,
    sum(hours) as hours,
    sum(case when reason = 'never_trained' then gpu_hours end) as gpu_hours,
    sum(case when bucket = 'idle' then gpu_hours end) as idle_gpu_hours
from reasons
group by cluster, run_id, attempt_id, job_id, day, reason
