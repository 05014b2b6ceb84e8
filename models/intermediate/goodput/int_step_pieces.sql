-- One row per piece of a stretch that is judged slow or lost on its own: a row of a streak, or else
-- the whole stretch. Timed pieces fall into windows, over which a pace counts as sustained.
with counted as (
    select * from {{ ref('int_counted_stretches') }}
),

streaks as (
    select streaks.*, attempt_no, stretch, kept_steps, sure_steps
    from counted
    inner join {{ ref('int_step_streaks') }} as streaks using (attempt_id, from_us, to_us)
    where role = 'steps' and net_s > 0
),

pieces as (
    select
        attempt_no, stretch, is_timed and steps > 0 and net_s > 0 as is_timed, from_us, net_s, steps, step_tokens,
        kept_steps, sure_steps
    from counted
    where not exists (
        select 1 from streaks where streaks.attempt_no = counted.attempt_no and streaks.stretch = counted.stretch
    )
    union all
    select
        attempt_no, stretch, true, {{ epoch_microseconds('started_at') }},
        {{ seconds_between('started_at', 'ended_at') }},
        stride, nullif(tokens, 0) / stride,
        kept_steps - (step - stride - from_step), sure_steps - (step - stride - from_step)
    from streaks
    inner join {{ ref('int_training_events') }} as events on {{ in_streak('events', 'streaks') }}
),

-- Ten rows, but from ten minutes to six hours.
windows as (
    select attempt_no, least(greatest(10 * median(net_s), 600), 21600) as window_s
    from pieces
    where is_timed
    group by attempt_no
)

select
    attempt_no,
    stretch,
    is_timed,
    net_s,
    steps,
    kept_steps,
    sure_steps,
    -- Steps within about a fifth of each other in tokens have one batch size, and are compared by the token.
    coalesce(floor(ln(step_tokens) / 0.2), -1)::bigint as batch_class,
    steps * coalesce(step_tokens, 1) as units,
    window_s,
    floor(from_us / 1e6 / window_s)::bigint as window_no
from pieces
left join windows using (attempt_no)
