-- One row per cluster, with its basis and the window in which an interruption could have been seen.
{{ config(meta={'published_as': 'dim_clusters'}) }}

with records as (
    select
        cluster,
        min(case when kind = 'jobs' then observed_from end) as jobs_from,
        max(case when kind = 'jobs' then observed_to end) as jobs_to,
        min(case when kind in ('faults', 'interruptions') then observed_from end) as listed_from,
        max(case when kind in ('faults', 'interruptions') then observed_to end) as listed_to,
        min(case when kind = 'kernel_log' then observed_from end) as logs_from,
        max(case when kind = 'kernel_log' then observed_to end) as logs_to,
        bool_or(kind = 'faults') as has_listed_faults,
        bool_or(simulated) as simulated
    from {{ ref('int_source_clusters') }}
    group by cluster
),

installed as (
    select cluster, max(gpus) is not null and max(gpus) > 0 as has_inventory
    from (
        select cluster, gpus from {{ ref('int_nodes') }}
        union all
        select cluster, null from {{ ref('int_telemetry_series') }}
    ) as known
    group by cluster
),

-- A list of events, with no end to any, says how often nodes fail but not for how long.
without_ends as (
    select cluster from {{ ref('int_classed_faults') }} group by cluster having bool_and(end_is_unknown)
),

-- The days on which each node ought to have had a log. A node with no stated count may have GPUs.
expected as (
    select
        cluster,
        node,
        greatest(coalesce(jobs_from, logs_from), in_service_from::date) as from_day,
        least(coalesce(jobs_to, logs_to), {{ day_ceiling('in_service_to') }}) as to_day
    from {{ ref('int_nodes') }}
    inner join records using (cluster)
    where logs_from is not null and coalesce(gpus, 1) > 0
),

watched as (
    select
        expected.cluster,
        max(greatest({{ days_between('from_day', 'to_day') }}, 0)) as days_expected,
        sum(case when logs.node is not null then greatest({{ days_between(
            'greatest(from_day, watched_from::date)', 'least(to_day, ' ~ add_days('watched_to::date', 1) ~ ')'
        ) }}, 0) else 0 end) as days_watched
    from expected
    left join {{ ref('int_log_coverage') }} as logs
        on logs.cluster = expected.cluster and logs.node = expected.node and logs.log = 'kernel'
    group by expected.cluster, expected.node
),

coverage as (
    select cluster, sum(least(days_watched, days_expected)) / nullif(sum(days_expected), 0) as log_coverage
    from watched
    group by cluster
),

judged as (
    select *, coalesce(log_coverage >= {{ var('min_log_coverage') }}, false) as has_enough_logs
    from records
    full join installed using (cluster)
    left join coverage using (cluster)
),

-- One node's old log must not stretch the window of a fault list that covers them all.
windows as (
    select
        *,
        case
            when has_enough_logs then least(listed_from, logs_from)
            else coalesce(listed_from, logs_from)
        end as faults_from,
        case when has_enough_logs then greatest(listed_to, logs_to) else coalesce(listed_to, logs_to) end as faults_to
    from judged
)

select
    cluster,
    case
        when jobs_from is not null then 'allocated'
        when faults_from is not null and has_inventory then 'in_service'
    end as basis,
    coalesce(jobs_from, faults_from) as observed_from,
    coalesce(jobs_to, faults_to) as observed_to,
    coalesce(has_listed_faults or logs_from is not null, false) as has_fault_records,
    -- Fault records give an availability only if they overlap the time of the jobs.
    coalesce(
        (has_listed_faults or has_enough_logs) and has_inventory and cluster not in (select cluster from without_ends)
            and faults_from < coalesce(jobs_to, faults_to) and faults_to > coalesce(jobs_from, faults_from),
        false
    ) as has_availability,
    coalesce(simulated, false) as simulated,
    coalesce(has_listed_faults, false) as has_listed_faults,
    log_coverage::double as log_coverage,
    jobs_from is null and listed_from is null and logs_from is not null and not has_enough_logs
        as counts_logged_nodes_only
from windows
