-- One row per node and stretch in which it was in service and a fault of its would have been seen.
with clusters as (
    select cluster, has_listed_faults, coalesce(log_coverage >= {{ var('min_log_coverage') }}, false) as has_enough_logs
    from {{ ref('int_clusters') }}
),

-- The window of the fault records, and not of the jobs: days with jobs alone show no node's faults.
windows as (
    select cluster, min(observed_from) as from_day, max(observed_to) as to_day
    from {{ ref('int_source_clusters') }}
    inner join clusters using (cluster)
    where kind = 'faults' or (kind = 'kernel_log' and has_enough_logs)
    group by cluster
),

-- If a cluster has only a few logs, each node is watched only while its own log runs.
logged as (
    select cluster, node, min(watched_from)::date as from_day, {{ add_days('max(watched_to)::date', 1) }} as to_day
    from {{ ref('int_log_coverage') }}
    where log = 'kernel'
    group by cluster, node
),

watched as (
    select
        cluster,
        node,
        service.gpus,
        greatest(service.in_service_from, coalesce(windows.from_day, logged.from_day)::timestamp, watch.started_at)
            as from_at,
        least(service.in_service_to, coalesce(windows.to_day, logged.to_day)::timestamp, watch.ended_at) as to_at
    from {{ ref('int_service_spells') }} as service
    left join windows using (cluster)
    left join logged using (cluster, node)
    left join {{ ref('int_watch_spans') }} as watch using (cluster, node)
    where service.gpus > 0 and coalesce(windows.from_day, logged.from_day) is not null
        and coalesce(watch.is_counted, true)
),

stops as (
    select
        watched.*,
        outages.started_at as stopped_at,
        coalesce(outages.ended_at, to_at) as resumed_at,
        case when outages.started_at >= from_at and faults.is_own_fault then faults.fault_id end as fault_id,
        case
            when not faults.is_shared then {{ add_seconds('outages.ended_at', var('refail_days') * 86400) }}
        end as repeats_until
    from watched
    inner join {{ ref('int_node_outages') }} as outages
        on outages.cluster = watched.cluster
        and outages.node = watched.node
        and outages.started_at < to_at
        and coalesce(outages.ended_at, to_at) >= from_at
    left join {{ ref('int_node_failures') }} as faults on faults.outage_id = outages.outage_id
    where from_at < to_at
    union all
    select *, to_at, to_at, null, null from watched where from_at < to_at
),

spells as (
    select
        cluster,
        node,
        gpus,
        from_at as watched_from,
        to_at as watched_to,
        coalesce(lag(resumed_at) over (partition by cluster, node, from_at order by stopped_at), from_at) as started_at,
        stopped_at as ended_at,
        fault_id,
        max(repeats_until) over (
            partition by cluster, node, from_at order by stopped_at rows between unbounded preceding and 1 preceding
        ) as repeats_until
    from stops
)

select
    cluster, node, spells.gpus, nodes.in_service_from as born_at, started_at, ended_at, fault_id, watched_from,
    watched_to,
    case when repeats_until > started_at then repeats_until end as repeats_until
from spells
inner join {{ ref('int_nodes') }} as nodes using (cluster, node)
where started_at < ended_at or fault_id is not null
