-- One row per entry in the operator's log.
with job_homes as (
    select job_id, min(cluster) as cluster
    from {{ ref('int_deduped_jobs') }}
    where job_id in (select job_id from {{ ref('stg_raw_interruptions') }})
    group by job_id
    having count(distinct cluster) = 1
),

logged as (
    select
        coalesce(interruptions.cluster, nullif(names.cluster, 'default'), job_homes.cluster, 'default') as cluster,
        interruptions.occurred_at,
        interruptions.recovered_at,
        interruptions.job_id,
        names.node,
        interruptions.cause,
        interruptions.source_class,
        interruptions.source_id,
        interruptions.source_line,
        sources.exported_at
    from {{ ref('stg_raw_interruptions') }} as interruptions
    inner join {{ ref('stg_raw_sources') }} as sources using (source_id)
    left join job_homes on job_homes.job_id = interruptions.job_id
    {{ join_node_names('interruptions') }}
),

-- Entries that name no job and no node can look alike, as in a log that gives only the day. Each
-- within one file counts.
keyed as (
    select
        *,
        case when job_id is null and node is null then
            row_number() over (partition by source_id, cluster, occurred_at, job_id, node, cause order by source_line)
                || ' ' || coalesce(cause, '')
        end as likeness
    from logged
)

select {{ stable_id(["'logged'", 'cluster', 'job_id', 'node', 'likeness'], 'occurred_at') }} as entry_id, *
from keyed
qualify row_number() over (
    partition by cluster, occurred_at, job_id, node, likeness
    order by recovered_at is null, {{ newest_first('keyed') }}
) = 1
