-- One row per job with an attempt that has not ended, and the latest time in its cluster's records.
with horizons as (
    select cluster, max(greatest(submitted_at, started_at, ended_at, as_of)) as data_until
    from {{ ref('int_deduped_jobs') }}
    group by cluster
)

select distinct cluster, job_id, data_until
from {{ ref('int_deduped_jobs') }}
inner join horizons using (cluster)
where started_at is not null and ended_at is null
