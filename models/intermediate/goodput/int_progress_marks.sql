-- One row per sign of how far a measured attempt had got: by from_us it had made from_step steps,
-- and by to_us, to_step. A leg is a stretch of training between two starts, restores or rollbacks.
{% set skew_us = (var('log_skew_seconds') * 1000000) | int %}

with attempts as (
    select * from {{ ref('int_numbered_attempts') }} where method = 'measured'
),

events as (
    select
        attempt_no,
        case when event = 'step' and ended_us is null then 'step_start' else event end as kind,
        began_us,
        case when event = 'step' then coalesce(ended_us, began_us) else began_us end as stamp_us,
        step,
        case when event = 'step' then step - coalesce(steps, 1) else step end as from_step,
        case when event = 'step' and ended_us is null then step - coalesce(steps, 1) else step end as to_step,
        step_tokens
    from {{ ref('int_ledger_events') }}
    where step is not null and (event in ('step', 'checkpoint') or (event = 'restore' and succeeded))
),

last_steps as (
    select attempt_no, max(stamp_us) as last_us, max_by(to_step, stamp_us) as last_step
    from events
    where kind in ('step', 'step_start')
    group by attempt_no
),

-- A save is stamped by another host, and perhaps late, so it shows progress only where no step does.
signs as (
    select events.*
    from events
    left join last_steps using (attempt_no)
    where kind != 'checkpoint' or coalesce(stamp_us >= last_us and step > last_step, true)
    union all
    select attempt_no, 'start', from_us, -9e18::bigint, null, null, null, null from attempts
    union all
    select attempt_no, 'end', to_us, 9e18::bigint, null, null, null, null from attempts
),

ordered as (
    select
        *,
        row_number() over in_time as mark,
        lag(kind) over in_time as previous_kind,
        lag(stamp_us) over in_time as previous_us,
        lag(to_step) over in_time as previous_step
    from signs
    window in_time as (
        partition by attempt_no
        order by stamp_us, case kind when 'step' then 1 when 'restore' then 2 else 3 end, to_step, began_us, kind
    )
),

-- An interruption during a pause between two steps, after which training just went on.
stalls as (
    select distinct attempt_no, mark
    from ordered
    inner join attempts using (attempt_no)
    inner join {{ ref('int_judged_interruptions') }} as interruptions using (attempt_id)
    where kind = 'step' and previous_kind = 'step' and from_step = previous_step
        and began_us > previous_us + {{ skew_us }}
        and recovery in ('rollback', 'replica')
        and {{ epoch_microseconds('occurred_at') }} between previous_us - {{ skew_us }} and began_us
),

judged as (
    select
        ordered.*,
        kind in ('start', 'restore') or stalls.mark is not null or coalesce(
            previous_kind != 'restore' and case
                -- The same step at the same time is a copy.
                when kind = 'step' then to_step < previous_step or (to_step = previous_step and began_us >= previous_us)
                else to_step < previous_step
            end,
            false
        ) as opens_leg
    from ordered
    left join stalls using (attempt_no, mark)
)

select
    attempt_no,
    mark,
    sum(opens_leg::int) over (partition by attempt_no order by mark rows unbounded preceding)::bigint as leg,
    opens_leg,
    kind,
    previous_kind,
    step,
    previous_step,
    case
        when not opens_leg and (to_step > previous_step or previous_kind != 'restore') and kind != 'end'
            then least(greatest(from_step, previous_step), to_step)
        else from_step
    end as from_step,
    to_step,
    step_tokens,
    least(greatest(previous_us, attempts.from_us), attempts.to_us) as previous_us,
    least(greatest(began_us, previous_us, attempts.from_us), attempts.to_us) as from_us,
    least(greatest(stamp_us, attempts.from_us), attempts.to_us) as to_us
from judged
inner join attempts using (attempt_no)
