-- One row per cluster and finding about its fault logs.
with clusters as (
    select * from {{ ref('int_clusters') }}
),

kernel_logs as (
    select * from {{ ref('int_log_coverage') }} where log = 'kernel'
),

bad_clocks as (
    select cluster, node from {{ ref('int_deduped_bmc_events') }} where is_clock_impossible
    union all
    select cluster, node from {{ ref('int_deduped_gpu_errors') }} where is_clock_impossible
),

-- Where a cluster has no log at all, other notes say what its figures lack.
unlogged as (
    select cluster, node, attempts.node is not null as has_jobs
    from {{ ref('int_nodes') }} as nodes
    left join (select cluster, node from {{ ref('int_job_nodes') }} where has_held_gpus) as attempts
        using (cluster, node)
    left join (select distinct cluster, node from kernel_logs) as logged using (cluster, node)
    where logged.node is null and (attempts.node is not null or nodes.gpus > 0)
        and cluster in (select cluster from kernel_logs)
),

dropped as (
    select cluster, node, max(lines) as lines
    from (
        select cluster, node, sum(dropped_lines)::bigint as lines
        from {{ ref('int_log_spans') }}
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
        || ', have no wall-clock time, so they make no fault. Ingest their logs again with --boot-time, '
        || 'or export them with times.',
    bool_or(failure_class is not null and not is_injected)
from {{ ref('int_gpu_errors') }}
where occurred_at is null
group by cluster

union all

select cluster, 'nodes_without_logs', count(*),
    count(*) || ' GPU node(s), such as ' || coalesce(min(case when has_jobs then node end), min(node))
        || ', have no kernel log, and '
        || sum(case when has_jobs then 1 else 0 end)
        || ' of them ran jobs. Faults there may go unseen; ingest their logs.',
    bool_or(has_jobs or not has_listed_faults)
from unlogged
inner join clusters using (cluster)
group by cluster

union all

select cluster, 'partial_log_coverage', 1,
    'Kernel logs cover only ' || floor(log_coverage * 100)::bigint || '% of its node-days, so '
        || case
            when counts_logged_nodes_only and leaves_out_blind_spots
                then 'its GPU-hours are those of the nodes with a log, and it has no availability'
            when leaves_out_blind_spots then 'its rates leave out the rest, unless a fault list covers it'
            else 'faults go unseen and the true MTBI may be lower'
        end || '. Ingest the logs of every node, with their rotated files.',
    basis = 'allocated' or not has_listed_faults
from clusters
left join {{ ref('int_watched_clusters') }} using (cluster)
where log_coverage < {{ var('min_log_coverage') }}

union all

select cluster, 'log_gaps', count(*),
    'The kernel logs of ' || count(distinct node) || ' node(s) have gaps, such as '
        || min(node || ' from ' || gap_from::date || ' to ' || gap_to::date)
        || ', in which faults go unseen. Ingest the rotated files, or give the time of a quiet dump with --as-of.',
    true
from {{ ref('int_log_gaps') }}
where kind = 'gap'
group by cluster

union all

select cluster, 'silenced_logs', count(distinct node),
    count(distinct node) || ' node(s), such as ' || min(node)
        || ', log often, but not at all for {{ var("silent_days") }} days or more,'
        || ' in which their logs count as missing. If they were running, ingest the rotated files, '
        || 'and check that their logs are collected.',
    true
from {{ ref('int_log_gaps') }}
where kind = 'silence'
group by cluster

union all

select cluster, 'logs_follow_faults', 1,
    'Its kernel logs seem to have been taken from the nodes that failed, '
        || 'so they say nothing of how often a node fails, '
        || 'and the MTBI is an upper bound. Ingest the whole logs of every node, '
        || 'with --as-of where they end in silence.',
    true
from {{ ref('int_watched_clusters') }}
where logs_follow_faults

union all

select cluster, 'dropped_log_lines', sum(lines)::bigint,
    'Rate limits or overruns dropped ' || sum(lines) || ' or more log line(s) on ' || count(*) || ' node(s), such as '
        || min(node)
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
