-- One row per piece of a stretch that is judged slow or lost on its own: a row of a streak, or else
-- the whole stretch.
with counted as (
    select * from {{ ref('int_counted_stretches') }}
),

streaks as (
    select streaks.*, attempt_no, stretch, kept_steps
    from counted
    inner join {{ ref('int_step_streaks') }} as streaks using (attempt_id, from_us, to_us)
    where role = 'steps' and net_s > 0
)

select attempt_no, stretch, is_timed, net_s, steps, kept_steps
from counted
where not exists (select 1 from streaks where streaks.attempt_no = counted.attempt_no and streaks.stretch = counted.stretch)
union all
select attempt_no, stretch, true, {{ seconds_between('started_at', 'ended_at') }}, stride, kept_steps - (step - stride - from_step)
from streaks
inner join {{ ref('fct_training_events') }} as events on {{ in_streak('events', 'streaks') }}
