-- One row per pause in an attempt that then went on: a rollback, a lost replica or a halting resize.
{% set before_s = var('fault_before_end_minutes') * 60 %}

with gaps as (
    select * from {{ ref('int_training_gaps') }}
),

attempts as (
    select attempt_id, training.ended_at, training.has_ended, recorded.outcome, last_stepped_at
    from {{ ref('int_training_attempts') }} as training
    left join {{ ref('int_job_attempts') }} as recorded using (attempt_id)
    left join (select attempt_id, max(stepped_at) as last_stepped_at from gaps group by attempt_id) as trained
        using (attempt_id)
),

replica_events as (
    select * from {{ ref('int_training_events') }} where event like 'replica%' and attempt_id is not null
),

-- One fault can take several replicas, and that is one stop.
losses as (
    select *
    from replica_events
    where event = 'replica_lost'
    qualify coalesce({{ seconds_between(
        'lag(started_at) over (partition by cluster, job_id order by started_at, replicas desc nulls last)',
        'started_at'
    ) }} > {{ var('related_error_seconds') }}, true)
),

returns as (
    select losses.attempt_id, losses.started_at, min(joins.started_at) as rejoined_at
    from losses
    inner join replica_events as joins on joins.cluster = losses.cluster and joins.job_id = losses.job_id
    where joins.event = 'replica_joined' and joins.started_at >= losses.started_at
        and coalesce(joins.replicas > losses.replicas, true)
    group by losses.attempt_id, losses.started_at
),

-- The gap in which each replica was lost, where that gap is of note.
placed_losses as (
    select
        losses.*, returns.rejoined_at, gaps.attempt_id as gap_attempt_id, gaps.stepped_at, gaps.steps_back,
        gaps.resumed_at
    from losses
    inner join attempts on attempts.attempt_id = losses.attempt_id
    left join returns on returns.attempt_id = losses.attempt_id and returns.started_at = losses.started_at
    left join gaps on gaps.cluster = losses.cluster and gaps.job_id = losses.job_id
        and (gaps.attempt_id = losses.attempt_id or gaps.is_resize)
        and gaps.stepped_at <= losses.started_at and coalesce(losses.started_at < gaps.resumed_at, not gaps.is_resize)
    -- A loss that the job did not outlive is part of its end.
    where gaps.resumed_at is not null or not attempts.has_ended or attempts.outcome = 'RESIZING'
        or ((gaps.stepped_at is null or attempts.outcome = 'COMPLETED') and (
            losses.started_at < attempts.last_stepped_at
            or {{ seconds_between('losses.started_at', 'attempts.ended_at') }} > {{ before_s }}
        ))
),

breaks as (
    select gaps.*, attempts.ended_at, lost.stepped_at is not null as has_loss
    from gaps
    inner join attempts using (attempt_id)
    left join (select distinct gap_attempt_id, stepped_at from placed_losses) as lost
        on lost.gap_attempt_id = gaps.attempt_id and lost.stepped_at = gaps.stepped_at
    where (resumed_at is not null or not attempts.has_ended) and (
        steps_back or has_restore or (
            is_resize
                and {{ seconds_between('stalled_at', 'resumed_at') }}
                    > 2 * usual_gap_s + {{ var('training_skew_seconds') }}
        )
    )
)

select
    {{ stable_id(["'pause'", 'attempt_id'], 'stepped_at') }} as stop_id,
    cluster, job_id, attempt_id,
    case when steps_back or has_restore then 'rollback' else 'resize' end as recovery,
    coalesce(least(noticed_at, case when is_resize then ended_at end), resumed_at) as occurred_at,
    resumed_at as recovered_at,
    -- People roll back too, after a spike in the loss. Only a fault tells the two apart.
    is_resize or has_loss as is_certain,
    step as last_step, stalled_at, hung_at, timeout_s, usual_gap_s, pace_ratio,
    coalesce(next_source_id, source_id) as source_id,
    coalesce(next_line, source_line) as source_line
from breaks
-- A replica that comes back loads a checkpoint, and the others lose nothing.
where steps_back or not (has_loss or exists (
    select 1 from replica_events as joins
    where joins.attempt_id = breaks.attempt_id and joins.event = 'replica_joined'
        and {{ seconds_between('breaks.noticed_at', 'joins.started_at') }} between 0 and {{ before_s }}
))

union all

select
    {{ stable_id(["'replica'", 'cluster', 'job_id'], 'started_at') }},
    cluster, job_id, coalesce(gap_attempt_id, attempt_id), 'replica', started_at,
    coalesce(rejoined_at, nullif(ended_at, started_at)), true,
    null, null, null, null, null, null, source_id, source_line
from placed_losses
where not coalesce(steps_back, false)
