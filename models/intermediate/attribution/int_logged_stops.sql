-- One row per entry in the operator's log, with the stop that it records. Its stop_id is one of
-- int_stops where they match, and its own where not.
{% set tolerance_s = var('fault_before_end_minutes') * 60 %}
{% set skew_s = var('training_skew_seconds') %}

with entries as (
    select
        entries.*,
        classes.failure_class,
        -- One stop counts once, however many of the job's nodes were logged.
        case
            when entries.job_id is null then entries.entry_id
            else {{ stable_id(["'logged'", 'entries.cluster', 'entries.job_id'], 'entries.occurred_at') }}
        end as own_id
    from {{ ref('int_deduped_interruptions') }} as entries
    inner join {{ ref('int_cause_classes') }} as classes
        on classes.source_class = coalesce(entries.source_class, '')
        and classes.cause = coalesce(entries.cause, '')
),

stops as (
    select * from {{ ref('int_stops') }}
),

stop_nodes as (
    select stops.stop_id, stops.cluster, coalesce(held.node, stops.node) as node
    from stops
    left join {{ ref('int_attempt_nodes') }} as held using (attempt_id)
),

-- A job id that no record has is no help in matching.
described as (
    select entries.*, jobs.job_id as known_job_id
    from entries
    left join (select distinct cluster, job_id from {{ ref('int_job_attempts') }}) as jobs
        on jobs.cluster = entries.cluster and jobs.job_id = entries.job_id
),

candidates as (
    select entry_id, stop_id, 'job' as matched_on
    from described
    inner join stops on stops.cluster = described.cluster and stops.job_id = described.known_job_id
    union all
    select entry_id, stop_id, 'node'
    from described
    inner join stop_nodes using (cluster, node)
    where known_job_id is null
    union all
    select entry_id, stop_id, 'time'
    from described
    -- Slots of time keep each entry from meeting every stop of its cluster.
    cross join (select -1 as shift union all select 0 union all select 1) as shifts
    inner join stops on stops.cluster = described.cluster and stops.detected_by is not null
        and floor({{ epoch_microseconds('stops.occurred_at') }} / 1e6 / {{ tolerance_s + 1 }})
            = floor({{ epoch_microseconds('described.occurred_at') }} / 1e6 / {{ tolerance_s + 1 }}) + shift
        and abs({{ seconds_between('stops.occurred_at', 'described.occurred_at') }}) <= {{ tolerance_s }}
    where known_job_id is null and described.node is null
),

nearest as (
    select
        entry_id,
        stop_id,
        matched_on,
        abs({{ seconds_between('stops.occurred_at', 'entries.occurred_at') }}) as distance_s
    from candidates
    inner join entries using (entry_id)
    inner join stops using (stop_id)
    where entries.occurred_at <= {{ add_seconds('stops.lasted_until', tolerance_s) }}
        and (
            entries.occurred_at >= {{ add_seconds('stops.occurred_at', -tolerance_s) }}
            -- A job that hung may have ended much later, but before it recovered.
            or (matched_on = 'job' and entries.recovered_at >= stops.occurred_at)
        )
        -- A job that was back at work before it ended has stopped twice.
        and not coalesce(
            matched_on = 'job' and stops.recovery = 'restart' and entries.recovered_at > entries.occurred_at
                and {{ seconds_between('entries.recovered_at', 'coalesce(stops.began_at, stops.occurred_at)') }}
                    > {{ skew_s }},
            false
        )
    qualify row_number() over (
        partition by entry_id
        order by
            coalesce(stops.recovery = 'rollback'
                and entries.occurred_at between {{ add_seconds('stops.began_at', -skew_s) }} and stops.lasted_until,
                false) desc,
            stops.detected_by is null, distance_s, stop_id
    ) = 1
),

-- Time alone is weak evidence, so a stop takes only the nearest such entry.
matches as (
    select * from nearest
    qualify row_number() over (partition by stop_id order by matched_on = 'time', distance_s, entry_id) = 1
        or matched_on != 'time'
),

running as (
    select described.entry_id, min(attempts.attempt_id) as attempt_id
    from described
    inner join {{ ref('int_job_attempts') }} as attempts
        on attempts.cluster = described.cluster and attempts.job_id = described.known_job_id
        and described.occurred_at between attempts.started_at and attempts.counted_until
    group by described.entry_id
)

select
    entries.entry_id,
    coalesce(matches.stop_id, entries.own_id) as stop_id,
    entries.own_id,
    entries.cluster,
    entries.occurred_at,
    entries.recovered_at,
    running.attempt_id,
    entries.job_id,
    entries.node,
    entries.failure_class,
    entries.cause,
    entries.source_id,
    entries.source_line
from entries
left join matches on matches.entry_id = entries.entry_id
left join running on running.entry_id = entries.entry_id
