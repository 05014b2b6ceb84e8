-- One row per record of a job, with the cluster that it belongs to.
{{ config(materialized='ephemeral') }}

select jobs.*, coalesce(jobs.cluster, homes.cluster, 'default') as placed_cluster
from {{ ref('stg_raw_jobs') }} as jobs
left join {{ ref('int_job_homes') }} as homes
    on homes.source_id = jobs.source_id and homes.job_id = jobs.job_id
    and homes.known_at is not distinct from jobs.known_at
    and homes.host_list_key is not distinct from jobs.host_list_key
