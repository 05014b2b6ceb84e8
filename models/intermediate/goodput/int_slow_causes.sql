-- One row per attempt and day with a slowdown whose cause is known.
with slow_days as (
    select run_id, attempt_id, day, sum(duration_s) as duration_s
    from {{ ref('int_measured_spans') }}
    where bucket = 'slowdown'
    group by run_id, attempt_id, day
),

slow_nodes as (
    select slow_days.*, attempts.cluster, node, from_us, to_us
    from slow_days
    inner join {{ ref('int_numbered_attempts') }} as attempts on attempts.attempt_id = slow_days.attempt_id
    inner join {{ ref('int_attempt_nodes') }} as nodes on nodes.attempt_id = slow_days.attempt_id
),

-- A counter that is seldom read says only that it was some time between two readings.
{%- set is_seldom_read = "basis = 'counter' and observed_s > greatest(coalesce(samples, 0), 1) * 60 * " ~
    var('telemetry_gap_minutes') %}
throttling as (
    select
        cluster, node, day, cause, is_abnormal, throttled_s,
        case
            when {{ is_seldom_read }} then {{ add_seconds('read_at', '-observed_s') }}
            else first_seen_at
        end as seen_from,
        case when {{ is_seldom_read }} then read_at else last_seen_at end as seen_to
    from {{ ref('int_throttling_daily') }}
    where cause != 'hw_slowdown' and coalesce(is_abnormal, true)
),

-- Heat or a lowered limit says why a node straggled, so it goes first. A cap that may be the usual one
-- goes last. Busy GPUs touch their limits all the time, so throttling must be long enough to explain the loss.
evidence as (
    select
        run_id,
        attempt_id,
        slow_nodes.day,
        case when throttling.cause = 'thermal' then 'thermal' else 'power_cap' end as cause,
        case when throttling.cause = 'thermal' then 1 when is_abnormal then 2 else 4 end as precedence
    from slow_nodes
    inner join throttling using (cluster, node)
    -- What a counter gains after a day's last reading shows on the next day.
    where throttling.day between slow_nodes.day and {{ add_days('slow_nodes.day', 1) }}
        and seen_from::date <= slow_nodes.day
        and throttled_s >= duration_s / 2
        and {{ epoch_microseconds('seen_from') }} <= to_us and {{ epoch_microseconds('seen_to') }} >= from_us
    union all
    select run_id, attempt_id, day, 'straggler', 3
    from slow_nodes
    inner join {{ ref('int_recorded_faults') }} as faults using (cluster, node)
    where lower(faults.description) like '%straggl%'
        and {{ epoch_microseconds('faults.started_at') }} <= to_us + {{ var('fault_after_end_minutes') }} * 6e7
        and coalesce({{ epoch_microseconds('faults.ended_at') }} >= from_us, true)
    union all
    select run_id, attempt_id, day, 'straggler', 3
    from slow_days
    where attempt_id in (select attempt_id from {{ ref('int_straggler_attempts') }})
)

select run_id, attempt_id, day, min_by(cause, precedence) as cause
from evidence
group by run_id, attempt_id, day
