-- One row per attempt, day, bucket, cause and interruption charged.
{{ config(meta={
    'published_as': 'fct_attempt_goodput',
    'partitioned_by': 'run_id',
    'partition_inputs': {'int_attempt_ledger': 'run_id'},
}) }}

select
    cluster, run_id, attempt_id, job_id, day, bucket, cause, interruption_id, gpu_hours, hours, method,
    {{ share_bounds() | join(', ') }}
from {{ ref('int_attempt_ledger') }}
where is_in_goodput
