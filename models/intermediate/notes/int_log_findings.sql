-- One row per cluster and finding about its fault logs.
with clusters as (
    select * from {{ ref('dim_clusters') }}
),

kernel_logs as (
    select * from {{ ref('fct_log_coverage') }} where log = 'kernel'
),

bad_clocks as (
    select cluster, node from {{ ref('fct_bmc_events') }} where is_clock_impossible
    union all
    select cluster, node from {{ ref('stg_gpu_errors') }} where is_clock_impossible
),

-- Where a cluster has no log at all, other notes say what its figures lack.
unlogged as (
    select cluster, node, attempts.node is not null as has_jobs
    from {{ ref('dim_nodes') }} as nodes
    left join (select cluster, node from {{ ref('int_job_nodes') }} where has_held_gpus) as attempts using (cluster, node)
    left join (select distinct cluster, node from kernel_logs) as logged using (cluster, node)
    where logged.node is null and (attempts.node is not null or nodes.gpus > 0)
        and cluster in (select cluster from kernel_logs)
),

-- Each stretch is followed by the wait for the next one, or for the window's end.
holes as (
    select cluster, node, watched_to as from_at,
        coalesce(lead(watched_from) over (partition by cluster, node order by watched_from), observed_to::timestamp) as to_at
    from kernel_logs
    inner join clusters using (cluster)
    union all
    select cluster, node, min(observed_from)::timestamp, min(watched_from)
    from kernel_logs
    inner join clusters using (cluster)
    group by cluster, node
),

gaps as (
    select
        cluster,
        node,
        greatest(from_at, observed_from::timestamp, in_service_from) as gap_from,
        least(to_at, observed_to::timestamp, in_service_to) as gap_to
    from holes
    inner join clusters using (cluster)
    left join {{ ref('dim_nodes') }} using (cluster, node)
    where coalesce(gpus, 1) > 0
),

-- A node whose forwarding stopped is still in the shared log's span. Only its silence shows it.
quiet as (
    select distinct source_id, spans.cluster, spans.node
    from {{ ref('stg_log_spans') }} as spans
    inner join (
        select cluster, node, max(last_line_at) as last_line_at from kernel_logs group by cluster, node
    ) as latest on latest.cluster = spans.cluster and latest.node = spans.node and latest.last_line_at = spans.last_line_at
    left join {{ ref('dim_nodes') }} as nodes on nodes.cluster = spans.cluster and nodes.node = spans.node
    where spans.log = 'kernel'
        and {{ seconds_between('spans.last_line_at', 'least(watched_to, nodes.in_service_to)') }} >= {{ var('silent_days') }} * 86400
),

silenced as (
    select distinct cluster, node
    from {{ ref('stg_log_spans') }}
    inner join quiet using (source_id, cluster, node)
    group by source_id, cluster, node
    -- At its earlier pace it would have written ten lines or more.
    having sum(lines) * {{ seconds_between('max(last_line_at)', 'max(watched_to)') }}
        >= 10 * greatest({{ seconds_between('min(watched_from)', 'max(last_line_at)') }}, {{ var('silent_days') }} * 86400)
),

dropped as (
    select cluster, node, max(lines) as lines
    from (
        select cluster, node, sum(dropped_lines)::bigint as lines
        from {{ ref('stg_log_spans') }}
        where dropped_lines > 0
        group by source_id, cluster, node
    ) as files
    group by cluster, node
)

select cluster, 'impossible_log_clocks' as note, count(*) as occurrences,
    count(*) || ' log entries on ' || count(distinct node) || ' node(s), such as ' || min(node)
        || ', carry a time that cannot be right, which is not used. Set the clock of the BMC or the host.' as message,
    false as affects_figures
from bad_clocks
group by cluster

union all

select cluster, 'errors_without_time', count(*),
    count(*) || ' GPU error(s) on ' || count(distinct node) || ' node(s), such as ' || min(node)
        || ', have no wall-clock time, so they make no fault. Ingest their logs again with --boot-time, or export them with times.',
    bool_or(failure_class is not null and not is_injected)
from {{ ref('int_gpu_errors') }}
where occurred_at is null
group by cluster

union all

select cluster, 'unknown_error_codes', count(*),
    count(*) || ' error(s) have a code that is not in the catalogue, such as ' || min(kind || ' ' || code)
        || ', and stop no job unless they say Fatal. Add the codes to catalogues/xids.csv.',
    true
from {{ ref('int_gpu_errors') }}
where not is_catalogued
group by cluster

union all

select cluster, 'nodes_without_logs', count(*),
    count(*) || ' GPU node(s), such as ' || coalesce(min(case when has_jobs then node end), min(node)) || ', have no kernel log, and '
        || sum(case when has_jobs then 1 else 0 end) || ' of them ran jobs. Faults there may go unseen; ingest their logs.',
    bool_or(has_jobs or not has_listed_faults)
from unlogged
inner join clusters using (cluster)
group by cluster

union all

select cluster, 'partial_log_coverage', 1,
    'Kernel logs cover only ' || floor(log_coverage * 100)::bigint || '% of its node-days, so '
        || case
            when counts_logged_nodes_only then 'its GPU-hours are those of the nodes with a log, and it has no availability'
            else 'faults go unseen and the true MTBI may be lower'
        end || '. Ingest the logs of every node, with their rotated files.',
    basis = 'allocated' or not has_listed_faults
from clusters
where log_coverage < {{ var('min_log_coverage') }}

union all

select cluster, 'log_gaps', count(*),
    'The kernel logs of ' || count(distinct node) || ' node(s) have gaps, such as '
        || min(node || ' from ' || gap_from::date || ' to ' || gap_to::date)
        || ', in which faults go unseen. Ingest the rotated files, or give the time of a quiet dump with --as-of.',
    true
from gaps
where {{ seconds_between('gap_from', 'gap_to') }} > {{ var('log_gap_hours') }} * 3600
group by cluster

union all

select cluster, 'silenced_logs', count(*),
    count(*) || ' node(s), such as ' || min(node) || ', logged often and then not at all for {{ var("silent_days") }} days or more.'
        || ' If they were running, check that their logs are still collected.',
    true
from silenced
group by cluster

union all

select cluster, 'dropped_log_lines', sum(lines)::bigint,
    'Rate limits or overruns dropped ' || sum(lines) || ' or more log line(s) on ' || count(*) || ' node(s), such as ' || min(node)
        || ', so counts of errors are lower bounds. Raise the limits of journald or rsyslog.',
    false
from dropped
group by cluster

union all

select cluster, 'outages_from_logs_only', 1,
    'Its outages are known only from logs, which show errors but not repairs, so its availability is an upper bound. '
        || 'Ingest its node events or faults.',
    true
from clusters
where has_availability and not has_listed_faults
