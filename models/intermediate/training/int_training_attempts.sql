-- One row per attempt that has training events: the scheduler's, or else one made from the log.
{% set skew = var('training_skew_seconds') %}

with events as (
    select * from {{ ref('int_deduped_training_events') }}
),

recorded as (
    select
        attempt_id, cluster, job_id, job_key, attempt, started_at, ended_at, counted_until, gpus, outcome,
        lag(counted_until) over by_job as previous_ended_at,
        lead(started_at) over by_job as next_started_at
    from {{ ref('int_attempts') }} as attempts
    where started_at is not null
        and exists (select 1 from events where events.cluster = attempts.cluster and events.job_id = attempts.job_id)
    window by_job as (partition by cluster, job_id order by started_at)
),

-- Neighbours split a short gap down the middle, so that no event has two attempts.
recorded_windows as (
    select
        *,
        greatest(
            {{ add_seconds('started_at', -skew) }},
            {{ add_seconds(
                'started_at',
                '-greatest(' ~ seconds_between(
                    'previous_ended_at', 'started_at'
                ) ~ ' / 2, case when previous_ended_at is not null then 0 end)'
            ) }}
        ) as events_from,
        least(
            -- The log of a running job can be newer than the scheduler's export.
            coalesce(
                {{ add_seconds('greatest(ended_at, case when ended_at is not null then counted_until end)', skew) }},
                timestamp '9999-01-01'
            ),
            {{ add_seconds(
                'next_started_at', '-greatest(' ~ seconds_between('counted_until', 'next_started_at') ~ ' / 2, 0)'
            ) }}
        ) as events_until
    from recorded
),

unrecorded as (
    select *
    from events
    where not exists (
        select 1 from recorded where recorded.cluster = events.cluster and recorded.job_id = events.job_id
    )
),

-- Each launch opens an attempt. So does the first event, unless a launch follows it at once.
launches as (
    select cluster, job_id, started_at as launched_at from unrecorded where event = 'job_start'
    union
    select cluster, job_id, min(started_at)
    from unrecorded
    group by cluster, job_id
    having coalesce(
        {{ seconds_between('min(placed_at)', "min(case when event = 'job_start' then started_at end)") }} > {{ skew }},
        true
    )
),

logged_windows as (
    select
        {{ stable_id(['cluster', 'job_id', "'log'"], 'launched_at') }} as attempt_id,
        cluster,
        job_id,
        row_number() over by_job as attempt,
        case when row_number() over by_job = 1 then timestamp '1970-01-01' else launched_at end as events_from,
        coalesce(lead(launched_at) over by_job, timestamp '9999-01-01') as events_until
    from launches
    window by_job as (partition by cluster, job_id order by launched_at)
),

windows as (
    select attempt_id, cluster, job_id, attempt, events_from, events_until, true as has_job_record
    from recorded_windows
    union all
    select attempt_id, cluster, job_id, attempt, events_from, events_until, false from logged_windows
),

summaries as (
    select
        attempt_id,
        windows.cluster,
        windows.job_id,
        attempt,
        events_from,
        events_until,
        has_job_record,
        greatest(min(events.started_at), events_from) as first_at,
        least(max(coalesce(events.ended_at, events.started_at)), events_until) as last_at,
        max(case when are_gpus_logged then gpus end) as logged_gpus,
        max(gpus) as stated_gpus,
        -- A fine-tune loads from one folder and saves to another, which is the run's own.
        coalesce(
            max(case when event = 'checkpoint' then checkpoint_dir end),
            max(case when event = 'job_start' then checkpoint_dir end),
            max(case when step is distinct from 0 then checkpoint_dir end)
        ) as checkpoint_dir,
        bool_or(event in ('step', 'checkpoint', 'crash', 'watchdog_timeout'))
            or not bool_or(event = 'job_end' and coalesce(lower(detail), '') not like 'cancel%') as may_train,
        bool_or(event in ('crash', 'watchdog_timeout')) as has_crash,
        bool_or(event in ('crash', 'watchdog_timeout', 'job_end')) as has_logged_end
    from windows
    inner join events
        on events.cluster = windows.cluster and events.job_id = windows.job_id
        and events.placed_at >= events_from and events.placed_at < events_until
    group by attempt_id, windows.cluster, windows.job_id, attempt, events_from, events_until, has_job_record
)

select
    attempt_id,
    summaries.cluster,
    summaries.job_id,
    coalesce(recorded.job_key, summaries.cluster || '/' || summaries.job_id) as job_key,
    summaries.attempt,
    coalesce(recorded.started_at, first_at) as started_at,
    -- Never null: an attempt that still runs, or whose log just stops, is counted as far as it is known.
    case
        when recorded.ended_at is not null then recorded.counted_until
        else greatest(recorded.counted_until, last_at)
    end as ended_at,
    case when has_job_record then recorded.ended_at is not null else has_logged_end end as has_ended,
    coalesce(nullif(recorded.gpus, 0), logged_gpus, stated_gpus) as gpus,
    case
        when recorded.gpus > 0 then 'job_record'
        when logged_gpus is not null then 'log'
        when stated_gpus is not null then 'option'
        else 'unknown'
    end as gpus_known_from,
    -- A job that ends well with no step, such as an evaluation, only reads a run's folder and is no part of it.
    case when may_train or recorded.outcome != 'COMPLETED' then checkpoint_dir end as checkpoint_dir,
    has_job_record,
    has_crash,
    events_from,
    events_until
from summaries
left join recorded using (attempt_id)
