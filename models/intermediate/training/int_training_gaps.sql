-- One row per gap after a training step in which something happened: a restore, a crash, a step
-- back, a resize or the end of the log.
with stints as (
    -- A resized job trains on in the same processes, under a new attempt.
    select
        attempt_id,
        job_id || ' ' || coalesce(sum(case when state = 'RESIZING' then 0 else 1 end) over (
            partition by cluster, job_id order by attempt rows between unbounded preceding and 1 preceding
        ), 0) as stint
    from {{ ref('int_job_attempts') }}
    where job_id in (select job_id from {{ ref('int_training_attempts') }})
),

events as (
    select
        events.*,
        coalesce(stints.stint, events.attempt_id) as stint,
        case
            when event in ('step', 'watchdog_timeout') then coalesce(ended_at, started_at)
            else started_at
        end as seen_at,
        case when event != 'step' then 1 when ended_at is null then 2 else 0 end as turn
    from {{ ref('int_training_events') }} as events
    left join stints on stints.attempt_id = events.attempt_id
    left join {{ ref('int_step_streaks') }} as streaks on {{ in_streak('events', 'streaks') }}
    where events.attempt_id is not null and streaks.attempt_id is null
),

numbered as (
    select
        *,
        sum(case when event = 'step' then 1 else 0 end) over (
            partition by cluster, stint order by seen_at, turn, step nulls last, event rows unbounded preceding
        ) as gap
    from events
),

timed as (
    select *, coalesce(step_s, {{ seconds_between('started_at', 'ended_at') }} / coalesce(steps, 1)) as took_s
    from numbered
    where event = 'step'
),

steps as (
    select
        cluster, job_id, stint, gap, attempt_id, step, seen_at, is_time_inferred, source_id, source_line,
        lead(started_at) over in_order as next_started_at,
        lead(step) over in_order as next_step,
        lead(attempt_id) over in_order != attempt_id as is_resize,
        lead(source_line) over in_order as next_line,
        lead(source_id) over in_order as next_source_id,
        -- Where only every Nth step is logged, silence that long is normal.
        {{ seconds_between('lag(seen_at) over in_order', 'seen_at') }} as logged_every_s,
        avg(took_s) over (partition by cluster, stint order by gap rows 9 preceding) as recent_step_s,
        took_s
    from timed
    window in_order as (partition by cluster, stint order by gap)
),

paces as (
    select cluster, stint, median(took_s) as usual_step_s, median(logged_every_s) as usual_gap_s
    from (
        select cluster, stint, took_s, logged_every_s from steps
        union all
        select
            cluster,
            coalesce(stints.stint, streaks.attempt_id),
            coalesce(step_s, {{ seconds_between('started_at', 'ended_at') }} / stride),
            {{ seconds_between('started_at', 'ended_at') }}
        from {{ ref('int_step_streaks') }} as streaks
        left join stints using (attempt_id)
        inner join {{ ref('int_training_events') }} as events on {{ in_streak('events', 'streaks') }}
    ) as all_steps
    group by cluster, stint
),

happenings as (
    select
        cluster, stint, gap,
        min(case when event != 'checkpoint' then seen_at end) as noticed_at,
        max(case when event = 'checkpoint' then ended_at end) as saved_at,
        bool_or(event in ('restore', 'job_start')) as has_restore,
        max(case when event = 'restore' then ended_at end) as restored_at,
        bool_or(event in ('crash', 'watchdog_timeout')) as has_crash,
        min(case when event = 'watchdog_timeout' then started_at end) as hung_at,
        max(
            case
                when event = 'watchdog_timeout' then coalesce(timeout_s, {{ var('watchdog_timeout_minutes') }} * 60)
            end
        )
            as timeout_s
    from numbered
    where event in ('restore', 'job_start', 'crash', 'watchdog_timeout')
        or (event = 'checkpoint' and is_blocking and succeeded)
    group by cluster, stint, gap
)

select
    cluster, job_id, attempt_id, step, source_id, source_line, next_source_id, next_line,
    seen_at as stepped_at,
    is_time_inferred,
    greatest(seen_at, case when saved_at <= coalesce(noticed_at, saved_at) then saved_at end) as stalled_at,
    noticed_at,
    case when next_started_at is not null then greatest(next_started_at, seen_at, restored_at) end as resumed_at,
    coalesce(next_step <= step, false) as steps_back,
    coalesce(is_resize, false) as is_resize,
    coalesce(has_restore, false) as has_restore,
    coalesce(has_crash, false) as has_crash,
    hung_at,
    timeout_s,
    coalesce(usual_gap_s, usual_step_s, 0) as usual_gap_s,
    recent_step_s / nullif(usual_step_s, 0) as pace_ratio
from steps
inner join paces using (cluster, stint)
left join happenings using (cluster, stint, gap)
where noticed_at is not null or next_step <= step or is_resize or next_started_at is null
