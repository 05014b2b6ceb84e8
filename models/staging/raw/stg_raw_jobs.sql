-- One row per record of a job, with what tells it from others.
{{ config(materialized='ephemeral') }}

select
    *,
    md5(nodes) as host_list_key,
    -- An export with no JobID knows an array task only by its own number.
    coalesce(job_id_raw, job_id) as job_number,
    coalesce(started_at, ended_at, submitted_at) as known_at
from {{ source('raw', 'jobs') }}
