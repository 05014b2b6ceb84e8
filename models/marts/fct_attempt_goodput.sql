-- One row per attempt, day, bucket, cause and interruption charged.
with ledger as (
    select attempt_no, day, bucket, cause, interruption_id, sum(duration_s) as duration_s
    from {{ ref('int_charged_spans') }}
    group by attempt_no, day, bucket, cause, interruption_id
),

attempts as (
    select * from {{ ref('int_ledger_attempts') }}
),

slow_nodes as (
    select attempt_no, attempts.cluster, node, day, duration_s, from_us, to_us
    from ledger
    inner join attempts using (attempt_no)
    inner join (select attempt_id, node from {{ ref('fct_attempt_nodes') }}) as nodes using (attempt_id)
    where bucket = 'slowdown'
),

-- A counter that is seldom read says only that it was some time between two readings.
{%- set is_seldom_read = "basis = 'counter' and observed_s > greatest(coalesce(samples, 0), 1) * 60 * " ~ var('telemetry_gap_minutes') %}
throttling as (
    select
        cluster, node, day, cause, is_abnormal, throttled_s,
        case when {{ is_seldom_read }} then {{ add_seconds('read_at', '-observed_s') }} else first_seen_at end as seen_from,
        case when {{ is_seldom_read }} then read_at else last_seen_at end as seen_to
    from {{ ref('mart_throttling_daily') }}
    where cause != 'hw_slowdown' and coalesce(is_abnormal, true)
),

-- Heat or a lowered limit says why a node straggled, so it goes first. A cap that may be the usual one
-- goes last. Busy GPUs touch their limits all the time, so throttling must be long enough to explain the loss.
evidence as (
    select
        attempt_no,
        slow_nodes.day,
        case when throttling.cause = 'thermal' then 'thermal' else 'power_cap' end as cause,
        case when throttling.cause = 'thermal' then 1 when is_abnormal then 2 else 4 end as precedence
    from slow_nodes
    inner join throttling using (cluster, node)
    -- What a counter gains after a day's last reading shows on the next day.
    where throttling.day between slow_nodes.day and {{ add_days('slow_nodes.day', 1) }} and seen_from::date <= slow_nodes.day
        and throttled_s >= duration_s / 2
        and {{ epoch_microseconds('seen_from') }} <= to_us and {{ epoch_microseconds('seen_to') }} >= from_us
    union all
    select attempt_no, day, 'straggler', 3
    from slow_nodes
    inner join {{ ref('int_recorded_faults') }} as faults using (cluster, node)
    where lower(faults.description) like '%straggl%'
        and {{ epoch_microseconds('faults.started_at') }} <= to_us + {{ var('fault_after_end_minutes') }} * 6e7
        and coalesce({{ epoch_microseconds('faults.ended_at') }} >= from_us, true)
    union all
    select attempt_no, day, 'straggler', 3
    from ledger
    inner join attempts using (attempt_no)
    where bucket = 'slowdown' and attempt_id in (select attempt_id from {{ ref('int_straggler_attempts') }})
),

slow_causes as (
    select attempt_no, day, min_by(cause, precedence) as cause
    from evidence
    group by attempt_no, day
)

select
    cluster,
    run_id,
    attempt_id,
    job_id,
    ledger.day,
    bucket,
    coalesce(ledger.cause, slow_causes.cause) as cause,
    ledger.interruption_id,
    (duration_s * gpus / 3600)::double as gpu_hours,
    (duration_s / 3600)::double as hours,
    method
from ledger
inner join attempts on attempts.attempt_no = ledger.attempt_no
left join slow_causes
    on slow_causes.attempt_no = ledger.attempt_no and slow_causes.day = ledger.day and bucket = 'slowdown'
