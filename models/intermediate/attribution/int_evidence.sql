-- One row per interruption and record that is evidence for it.
{{ config(meta={'published_as': 'fct_evidence'}) }}
{% set related_s = var('related_error_seconds') %}

with interruptions as (
    select * from {{ ref('int_found_interruptions') }}
),

stops as (
    select stops.* from {{ ref('int_job_stops') }} as stops where stop_id in (select interruption_id from interruptions)
),

-- Of a storm, the first line of each kind on each node, and the first that kills.
signals as (
    select
        episodes.fault_id, episodes.is_victim, signals.*,
        sum(signals.repeats) over alike as lines
    from {{ ref('int_episode_faults') }} as episodes
    inner join {{ ref('int_fault_signals') }} as signals
        on signals.cluster = episodes.cluster and signals.node = episodes.node
        and signals.occurred_at between {{ add_seconds('episodes.started_at', -related_s) }} and episodes.ended_at
    where not signals.is_injected and episodes.fault_id in (select fault_id from interruptions)
    window alike as (partition by episodes.fault_id, signals.node, signals.label, signals.kills_job)
    qualify row_number() over (
        partition by episodes.fault_id, signals.node, signals.label, signals.kills_job
        order by signals.occurred_at, signals.source_id, signals.source_line
    ) = 1
),

records as (
    select
        interruption_id, 'fault_record' as kind, 'cause' as role, faults.started_at as occurred_at,
        case when faults.component = 'node' then faults.component_name end as node,
        case when faults.component != 'node' then faults.component || ' ' || faults.component_name || ': ' else '' end
            || coalesce(faults.description, faults.source_class, 'no reason given') as message,
        1::bigint as lines, faults.source_id, faults.source_line
    from interruptions
    inner join {{ ref('int_classed_faults') }} as faults using (fault_id)
    union all
    select
        interruption_id, evidence, case when is_victim then 'victim' else 'cause' end, signals.occurred_at,
        signals.node,
        label || coalesce(': ' || message, ''), lines::bigint, signals.source_id, signals.source_line
    from interruptions
    inner join signals using (fault_id)
    union all
    select
        stop_id, 'operator_log', 'cause', occurred_at, node, coalesce(cause, 'no cause given'), 1, source_id,
        source_line
    from {{ ref('int_logged_stops') }}
    union all
    select
        stop_id, 'job_record', 'effect', ended_at, attempts.failed_node,
        'job ' || attempts.job_id || ', attempt ' || attempt || ', ended as ' || state, 1, attempts.source_id,
        attempts.source_line
    from stops
    inner join {{ ref('int_job_attempts') }} as attempts using (attempt_id)
    where recovery = 'restart'
    union all
    select
        stop_id, 'scheduler_log', 'effect', kills.occurred_at, kills.node,
        'job ' || kills.job_id || ' was ' || action || ' as the node failed', 1, kills.source_id, kills.source_line
    from stops
    inner join {{ ref('int_job_kills') }} as kills on kills.cluster = stops.cluster and kills.job_id = stops.job_id
        and abs({{ seconds_between('kills.occurred_at', 'stops.occurred_at') }}) <= {{ related_s }}
    union all
    select
        stop_id, 'training_event', 'effect', stepped_at, null, 'the last step logged' || coalesce(' was ' || step, ''),
        1, gaps.source_id, gaps.source_line
    from stops
    inner join {{ ref('int_training_gaps') }} as gaps
        on gaps.attempt_id = stops.attempt_id and gaps.stalled_at = stops.stalled_at
    union all
    select
        stop_id, 'training_event',
        case when event in ('restore', 'job_start', 'replica_joined') then 'recovery' else 'effect' end,
        case when event = 'watchdog_timeout' then ended_at else started_at end, null,
        replace(event, '_', ' ') || coalesce(' of step ' || case when event = 'restore' then step end, '')
            || coalesce(': ' || detail, ''),
        1, events.source_id, events.source_line
    from stops
    inner join {{ ref('int_training_events') }} as events
        on events.cluster = stops.cluster and events.job_id = stops.job_id
    where event in ('crash', 'watchdog_timeout', 'job_start', 'restore', 'replica_lost', 'replica_joined')
        and (recovery != 'replica' or event like 'replica%')
        and coalesce(ended_at, started_at)
            >= coalesce(stalled_at, hung_at, case when recovery = 'replica' then occurred_at else window_from end)
        and started_at <= greatest(occurred_at, recovered_at)
)

select interruption_id, kind, role, occurred_at, node, message, lines, source_id, sources.path, source_line
from records
inner join {{ ref('stg_raw_sources') }} as sources using (source_id)
