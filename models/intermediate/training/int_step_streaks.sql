-- One row per streak: step rows that follow each other with no gap and no other event, within one
-- hour of the clock. Models that sort events take a streak as one row, or leave it out.
-- The first row stays outside it, and so do the last eleven, which give the pace before a stop.
with points as (
    select
        attempt_id,
        {{ epoch_microseconds('started_at') }} as at_us,
        case when event = 'step' and ended_at > started_at then {{ epoch_microseconds('ended_at') }} end as ended_us,
        step,
        coalesce(steps, 1) as stride,
        coalesce(replicas, -1) as replicas
    from {{ ref('int_training_events') }}
    where attempt_id is not null
    union all
    select attempt_id, {{ epoch_microseconds('ended_at') }}, null, null, null, null
    from {{ ref('int_training_events') }}
    where attempt_id is not null and event != 'step' and ended_at > started_at
    {%- for edge in ('started_at', 'ended_at', 'events_until') %}
    union all
    select attempt_id, {{ epoch_microseconds(edge) }}, null, null, null, null from {{ ref('int_training_attempts') }}
    {%- endfor %}
),

breaks as (
    select
        attempt_id, at_us, ended_us, step, stride,
        row_number() over in_time as position,
        lag(step, 12) over in_time as inner_step,
        lag(ended_us, 12) over in_time as inner_ended_us
    from points
    window in_time as (partition by attempt_id order by at_us, ended_us nulls first, step)
    qualify not coalesce(
        ended_us is not null and at_us = lag(ended_us) over in_time and step - stride = lag(step) over in_time
            and stride = lag(stride) over in_time and replicas = lag(replicas) over in_time
            and {{ hour_number('at_us') }} = {{ hour_number('(lag(at_us) over in_time)') }},
        false
    )
)

select * from (
    select
        attempt_id,
        {{ hour_number('at_us') }} as hour_no,
        ended_us as from_us,
        lead(inner_ended_us) over in_time as to_us,
        step as from_step,
        lead(inner_step) over in_time as to_step,
        stride,
        (lead(position) over in_time) - position - 12 as streak_rows
    from breaks
    window in_time as (partition by attempt_id order by position)
) as bounded
where streak_rows > 0
