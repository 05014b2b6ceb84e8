-- One row per record of a job that names no cluster, if one can be found for it.
with unplaced as (
    select source_id, job_id, known_at, host_list_key, recorded_by
    from {{ ref('stg_raw_jobs') }} as jobs
    where cluster is null
),

twins as (
    select job_id, known_at, min(cluster) as cluster
    from {{ ref('stg_raw_jobs') }} as jobs
    where cluster is not null and job_id in (select job_id from unplaced)
    group by job_id, known_at
    having min(cluster) = max(cluster)
),

list_homes as (
    select host_list_key, min(cluster) as cluster
    from {{ ref('int_host_lists') }}
    where stated_cluster = '' and cluster != 'default'
    group by host_list_key
    having min(cluster) = max(cluster)
),

-- It takes the cluster of the same record in another export, else of its nodes.
matched as (
    select unplaced.*, coalesce(twins.cluster, list_homes.cluster) as cluster
    from unplaced
    left join twins on twins.job_id = unplaced.job_id and twins.known_at is not distinct from unplaced.known_at
    left join list_homes on list_homes.host_list_key = unplaced.host_list_key
),

-- An export with no Cluster field is of one cluster, so its other rows go with those.
source_homes as (
    select source_id, min(cluster) as cluster
    from (
        select source_id, cluster, recorded_by from matched
        union all
        select source_id, cluster, recorded_by
        from {{ ref('stg_raw_jobs') }}
        where source_id in (select source_id from unplaced)
    ) as records
    where recorded_by is not null
    group by source_id
    having min(cluster) = max(cluster)
)

select distinct source_id, job_id, known_at, host_list_key, coalesce(matched.cluster, source_homes.cluster) as cluster
from matched
left join source_homes using (source_id)
where coalesce(matched.cluster, source_homes.cluster) is not null
