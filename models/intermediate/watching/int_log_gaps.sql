-- One row per GPU node of a cluster that has kernel logs, and stretch of its service that they don't cover.
{% set silent_s = var('silent_days') * 86400 %}

with kernel_logs as (
    select * from {{ ref('int_log_coverage') }} where log = 'kernel'
),

-- A node whose forwarding began late, or stopped, is still in the shared log's span. Only its silence shows it.
files as (
    select
        cluster, node, min(watched_from) as watched_from, max(watched_to) as watched_to,
        min(first_line_at) as first_line_at, max(last_line_at) as last_line_at, sum(lines) as lines
    from {{ ref('int_log_spans') }}
    where log = 'kernel' and node in (
        select node
        from {{ ref('int_log_spans') }}
        where greatest(
            {{ seconds_between('watched_from', 'first_line_at') }}, {{ seconds_between('last_line_at', 'watched_to') }}
        ) >= {{ silent_s }}
    )
    group by source_id, cluster, node
),

edges as (
    select *, watched_from as from_at, first_line_at as to_at, first_line_at as heard_at
    from files
    qualify first_line_at = min(first_line_at) over (partition by cluster, node)
    union all
    select *, last_line_at, watched_to, last_line_at
    from files
    qualify last_line_at = max(last_line_at) over (partition by cluster, node)
),

silenced as (
    select cluster, node, min(from_at) as from_at, max(to_at) as to_at
    from edges
    left join {{ ref('int_nodes') }} using (cluster, node)
    where {{ seconds_between('greatest(from_at, in_service_from)', 'least(to_at, in_service_to)') }} >= {{ silent_s }}
        -- At its pace at other times it would have written ten lines or more.
        and lines * {{ seconds_between('from_at', 'to_at') }}
            >= 10 * greatest({{ seconds_between('first_line_at', 'last_line_at') }}, {{ silent_s }})
        -- Some nodes write only when they fail, and were watched all along.
        and not exists (
            select 1
            from {{ ref('int_recorded_faults') }} as faults
            where faults.cluster = edges.cluster and faults.node = edges.node
                and {{ seconds_between('faults.started_at', 'heard_at') }} >= -3600
                and {{ seconds_between('coalesce(faults.ended_at, faults.started_at)', 'heard_at') }} <= 3600
        )
    group by cluster, node, heard_at, from_at = heard_at
),

-- Each stretch is followed by the wait for the next one, or for the window's end.
holes as (
    select cluster, node, 'gap' as kind, watched_to as from_at,
        lead(watched_from) over (partition by cluster, node order by watched_from) as to_at
    from kernel_logs
    union all
    select cluster, node, 'gap', null, min(watched_from) from kernel_logs group by cluster, node
    union all
    select cluster, node, 'silence', from_at, to_at from silenced
    union all
    select cluster, node, 'no_log', null, null
    from {{ ref('int_nodes') }}
    left join (select distinct cluster, node, true as is_logged from kernel_logs) as logged using (cluster, node)
    where is_logged is null and cluster in (select cluster from kernel_logs)
),

gaps as (
    select
        cluster,
        node,
        kind,
        greatest(from_at, observed_from::timestamp, in_service_from) as gap_from,
        least(to_at, observed_to::timestamp, in_service_to) as gap_to
    from holes
    inner join {{ ref('int_clusters') }} using (cluster)
    left join {{ ref('int_nodes') }} using (cluster, node)
    where coalesce(gpus, 1) > 0
)

-- A day on which the log has a line counts as watched.
select
    cluster, node, kind, gap_from, gap_to,
    case when kind = 'no_log' then gap_from::date else {{ day_ceiling('gap_from') }} end as from_day,
    case when kind = 'no_log' then {{ day_ceiling('gap_to') }} else gap_to::date end as to_day
from gaps
where {{ seconds_between('gap_from', 'gap_to') }}
    > case when kind = 'gap' then {{ var('log_gap_hours') }} * 3600 else 0 end
