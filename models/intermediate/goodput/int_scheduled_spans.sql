-- One row per day and span that job records account for: the waits between a run's attempts, and
-- the whole of each attempt that has no log to measure.
{{ kept_by('run_id', int_ledger_attempts='run_id', int_judged_interruptions=through('int_ledger_attempts', 'attempt_id')) }}
{% set startup_us = (var('startup_minutes') * 60000000) | int %}
{% set interval_us = (var('checkpoint_interval_minutes') * 60000000) | int %}

with attempts as (
    select
        *,
        max(to_us) over (partition by run_id order by place_in_run rows between unbounded preceding and 1 preceding)
            as idle_from_us,
        lag(awaits_restart) over in_run as is_restart,
        lag(outcome) over in_run = 'RESIZING' as is_resized,
        lag(job_id) over in_run = job_id and outcome is not null as is_requeued,
        lag(chain_id) over in_run != chain_id and lag(job_id) over in_run != job_id as is_namesake,
        -- Accounting says how long an attempt was suspended but not when.
        greatest(to_us - suspended_us, from_us) as ran_until_us
    from {{ ref('int_ledger_attempts') }}
    window in_run as (partition by run_id order by place_in_run)
),

waits as (
    select
        *,
        case
            when is_restart or is_requeued then idle_from_us
            else least(greatest(coalesce(submitted_us, from_us), idle_from_us), from_us)
        end as queued_us
    from attempts
    where idle_from_us < from_us
),

estimated as (
    select * from attempts where method = 'estimated'
),

beginnings as (
    select attempt_id, from_us as began_us, from_us + case when is_resized then 0 else {{ startup_us }} end as ready_us
    from estimated
    union all
    select
        attempt_id,
        {{ epoch_microseconds('occurred_at') }},
        coalesce({{ epoch_microseconds('recovered_at') }}, {{ epoch_microseconds('occurred_at') }} + {{ startup_us }})
    from estimated
    inner join {{ ref('int_judged_interruptions') }} using (attempt_id)
    where recovery = 'rollback' and {{ epoch_microseconds('occurred_at') }} between from_us + 1 and ran_until_us - 1
),

legs as (
    select
        run_id,
        attempt_id,
        row_number() over in_time as leg,
        began_us,
        ready_us,
        coalesce(lead(began_us) over in_time, ran_until_us) as ended_us,
        lead(began_us) over in_time is not null or loses_unsaved_work as is_cut_short,
        case when lead(began_us) over in_time is null and is_broken and hung_us > began_us then hung_us end as hung_us
    from beginnings
    inner join estimated using (attempt_id)
    window in_time as (partition by attempt_id order by began_us, ready_us)
),

worked as (
    select
        *,
        least(greatest(ready_us, began_us), hung_us, ended_us) as work_from_us,
        least(hung_us, ended_us) as work_to_us
    from legs
),

-- A stop comes half an interval after a save, on average. Before the first save, it loses all.
saved as (
    select
        *,
        case
            when not is_cut_short then work_to_us
            when work_to_us - work_from_us < {{ interval_us }} then work_from_us
            else work_to_us - {{ interval_us // 2 }}
        end as saved_us
    from worked
),

spans as (
    select run_id, attempt_id, 0::bigint as leg, idle_from_us as from_us, queued_us as to_us, 'other' as bucket, 'not_queued' as cause
    from waits
    -- People reuse names, so a name alone does not show that anyone was waiting for the next job.
    where not is_namesake
    union all
    select run_id, attempt_id, 0, queued_us, from_us, case when is_restart then 'restart_wait' else 'queue_wait' end, null from waits
    union all
    select run_id, attempt_id, leg, began_us, work_from_us, 'startup', null from saved
    union all
    select run_id, attempt_id, leg, work_from_us, saved_us, 'productive', null from saved
    union all
    select run_id, attempt_id, leg, saved_us, work_to_us, 'lost_work', null from saved
    union all
    select run_id, attempt_id, leg, work_to_us, ended_us, 'hang', null from saved
    union all
    select run_id, attempt_id, 0, ran_until_us, to_us, 'other', 'suspended' from estimated
),

days as (
    select *, {{ each_day(from_epoch_microseconds('from_us') ~ '::date', from_epoch_microseconds('to_us - 1') ~ '::date') }} as day
    from spans
    where from_us < to_us
)

select
    run_id,
    attempt_id,
    leg,
    0::bigint as period,
    from_us,
    to_us,
    bucket,
    cause,
    (
        least(to_us, {{ epoch_microseconds(add_days('day', 1) ~ '::timestamp') }})
        - greatest(from_us, {{ epoch_microseconds('day::timestamp') }})
    ) / 1e6 as duration_s,
    day
from days
