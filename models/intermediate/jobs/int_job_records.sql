-- One row per record of a job, with the key that all records of that job share.
{{ config(meta={
    'partitioned_by': 'source_id',
    'partition_inputs': {
        'jobs': 'source_id',
        'stg_raw_sources': 'source_id',
        'int_job_homes': 'source_id',
        'int_job_aliases': 'source_id',
    },
}) }}

with named as (
    select
        jobs.*,
        coalesce(jobs.cluster, '') as stated_cluster,
        coalesce(aliases.shown_id, jobs.job_id) as shown_id,
        sources.as_of,
        sources.exported_at
    from {{ ref('int_placed_jobs') }} as jobs
    inner join {{ ref('stg_raw_sources') }} as sources on sources.source_id = jobs.source_id
    left join {{ ref('int_job_aliases') }} as aliases
        on aliases.source_id = jobs.source_id and aliases.placed_cluster = jobs.placed_cluster
        and aliases.job_id = jobs.job_id and aliases.job_id = jobs.job_id_raw
        and aliases.known_at is not distinct from jobs.known_at
)

select
    *,
    -- Tasks start in order, so the row `7_[2-9]` is out of date once there is a row `7_2`.
    case when shown_id like '%[%' and recorded_by is not null
        then replace(regexp_extract(shown_id, '^[0-9]+_.[0-9]+', 0), '[', '')
        else shown_id
    end as job_key
from named
