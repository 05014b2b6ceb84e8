-- One row per training event that a measured attempt's ledger needs, or per streak of steps.
with attempts as (
    select attempt_id, attempt_no from {{ ref('int_numbered_attempts') }} where method = 'measured'
),

events as (
    select
        attempt_no,
        event,
        {{ epoch_microseconds('started_at') }} as began_us,
        {{ epoch_microseconds('ended_at') }} as ended_us,
        step,
        steps,
        replicas,
        is_blocking,
        succeeded,
        nullif(tokens, 0) / coalesce(steps, 1) as step_tokens,
        not is_blocking or coalesce(detail like '%background', false) as may_be_in_background
    from {{ ref('int_training_events') }} as logged
    inner join attempts on attempts.attempt_id = logged.attempt_id
    left join {{ ref('int_step_streaks') }} as streaks on {{ in_streak('logged', 'streaks') }}
    where streaks.attempt_id is null
    union all
    select attempt_no, 'step', from_us, to_us, to_step, to_step - from_step, null, null, null, null, null
    from {{ ref('int_step_streaks') }}
    inner join attempts using (attempt_id)
),

rejoining as (
    select loads.attempt_no, loads.began_us
    from events as loads
    inner join events as changes on changes.attempt_no = loads.attempt_no
    where loads.event = 'restore' and changes.event like 'replica%'
        and changes.began_us - loads.began_us between 0 and {{ var('fault_before_end_minutes') }} * 6e7
    group by loads.attempt_no, loads.began_us
    having min(changes.began_us) = min(case when changes.event = 'replica_joined' then changes.began_us end)
),

-- A replica that comes back loads a checkpoint while the others train on.
own_loads as (
    select rejoining.attempt_no, rejoining.began_us
    from rejoining
    inner join events on events.attempt_no = rejoining.attempt_no
    where event = 'step'
    group by rejoining.attempt_no, rejoining.began_us
    having min_by(step, case when events.began_us >= rejoining.began_us then events.began_us end)
        > max_by(step, case when events.began_us < rejoining.began_us then events.began_us end)
)

select events.*
from events
left join own_loads on own_loads.attempt_no = events.attempt_no and own_loads.began_us = events.began_us
where event != 'restore' or own_loads.attempt_no is null
