-- One row per log line that names the node that stopped a job.
select
    cluster,
    node,
    occurred_at,
    job_id,
    raw_job_id,
    action,
    source_id,
    source_line
from {{ source('raw', 'slurm_job_kills') }}
