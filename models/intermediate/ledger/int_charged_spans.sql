-- One row per span of the ledger and interruption, if any, that it is charged to.
{{ config(meta={
    'partitioned_by': 'run_id',
    'partition_inputs': {
        'int_ledger_attempts': 'run_id',
        'int_measured_spans': 'run_id',
        'int_scheduled_spans': 'run_id',
        'int_replica_periods': 'run_id',
        'int_judged_interruptions': {'through': 'int_ledger_attempts', 'column': 'attempt_id'},
    },
}) }}
{% set reach_us = (var('fault_before_end_minutes') * 60000000) | int %}

with spans as (
    select *, low_share as mean_low_share, high_share as mean_high_share from {{ ref('int_measured_spans') }}
    union all
    select * from {{ ref('int_scheduled_spans') }}
),

attempts as (
    select * from {{ ref('int_ledger_attempts') }}
),

in_flight as (
    select attempt_id, interruptions.interruption_id, recovery, {{ epoch_microseconds('occurred_at') }} as at_us
    from {{ ref('int_judged_interruptions') }} as interruptions
    inner join attempts using (attempt_id)
    where recovery in ('rollback', 'replica')
        and interruptions.interruption_id is distinct from attempts.interruption_id
),

-- Leg 0 is the wait before the attempt. Every attempt has a leg 1, however short it was.
legs as (
    select
        attempt_id,
        leg,
        bool_or(bucket in ('productive', 'lost_work', 'degraded')) as has_work,
        coalesce(min(case when bucket = 'hang' then from_us end), max(to_us)) as stopped_us,
        coalesce(
            lead(max(case when bucket in ('startup', 'restore') then to_us end)) over in_attempt, max(to_us)
        ) as resumed_us,
        lead(leg) over in_attempt is null as is_last
    from (
        select attempt_id, leg, bucket, from_us, to_us from spans
        union all
        select attempt_id, 1, 'other', from_us, from_us from attempts
    ) as parts
    group by attempt_id, leg
    window in_attempt as (partition by attempt_id order by leg)
),

rollbacks as (
    select attempt_id, leg, interruption_id
    from legs
    inner join in_flight using (attempt_id)
    where leg > 0 and not is_last and (has_work or at_us >= stopped_us)
        and at_us between stopped_us - {{ reach_us }} and resumed_us + {{ reach_us }}
    -- Each interruption takes the nearest stop.
    qualify row_number() over (
        partition by interruption_id order by greatest(stopped_us - at_us, at_us - resumed_us, 0), leg
    ) = 1
),

closed as (
    select
        legs.attempt_id,
        legs.leg,
        run_id,
        place_in_run,
        case when is_last then attempts.interruption_id else firsts.interruption_id end as closed_by,
        sum(has_work::int) over (partition by run_id order by place_in_run, legs.leg) as working_legs
    from legs
    inner join attempts on attempts.attempt_id = legs.attempt_id
    left join (
        select attempt_id, leg, min_by(interruption_id, (recovery = 'replica')::int * 1e17 + at_us) as interruption_id
        from rollbacks
        inner join in_flight using (attempt_id, interruption_id)
        group by attempt_id, leg
    ) as firsts on firsts.attempt_id = legs.attempt_id and firsts.leg = legs.leg
),

-- An interruption pays for every start that follows it, until one makes a step or is interrupted too.
opened as (
    select *, lag(owed_by) over (partition by run_id order by place_in_run, leg) as opened_by
    from (
        select
            *,
            max_by(closed_by, case when closed_by is not null then place_in_run * 1e9 + leg end)
                over (partition by run_id, working_legs order by place_in_run, leg) as owed_by
        from closed
    ) as carried
),

periods as (
    select
        *,
        sum((replicas_before = all_replicas)::int) over (partition by attempt_id order by period) as episode
    from {{ ref('int_replica_periods') }}
),

losses as (
    select periods.*, interruption_id
    from periods
    left join in_flight
        on in_flight.attempt_id = periods.attempt_id and recovery = 'replica' and abs(at_us - from_us) <= {{ reach_us }}
    where replicas < replicas_before
    qualify row_number() over (partition by periods.attempt_id, period order by abs(at_us - from_us), interruption_id)
        = 1
),

-- No event says which replica came back, so it is taken to be the last that left.
absences as (
    select
        periods.attempt_id,
        periods.period,
        losses.interruption_id,
        greatest(
            losses.replicas_before
                - max(periods.replicas) over (partition by losses.attempt_id, losses.period order by periods.period),
            0
        ) / (periods.all_replicas - periods.replicas) as share
    from losses
    inner join periods
        on periods.attempt_id = losses.attempt_id and periods.episode = losses.episode
        and periods.period >= losses.period
    where periods.replicas < periods.all_replicas
)

select
    spans.run_id,
    spans.attempt_id,
    day,
    bucket,
    cause,
    case
        when bucket in ('hang', 'lost_work') then owed_by
        when bucket in ('restart_wait', 'startup', 'restore') then opened_by
        when bucket = 'degraded' then absences.interruption_id
    end as interruption_id,
    duration_s * coalesce(absences.share, 1) as duration_s,
    {{ share_bounds() | join(', ') }}
from spans
inner join opened on opened.attempt_id = spans.attempt_id and opened.leg = spans.leg
left join absences
    on absences.attempt_id = spans.attempt_id and absences.period = spans.period and bucket = 'degraded'
where coalesce(absences.share, 1) > 0
