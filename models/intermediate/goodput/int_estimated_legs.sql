-- One row per stretch of an estimated attempt between two starts or rollbacks: when its work likely
-- began, was last saved and stopped, and how much of it may have been productive.
{{ config(materialized='ephemeral') }}
{% set values = ['likely'] + share_bounds().values() | list %}

with attempts as (
    select
        *,
        coalesce(lag(outcome) over (partition by run_id order by place_in_run) = 'RESIZING', false) as is_resized,
        -- Accounting says how long an attempt was suspended but not when.
        greatest(to_us - suspended_us, from_us) as ran_until_us
    from {{ ref('int_ledger_attempts') }}
),

estimated as (
    select attempts.*, own.run_id as calibrated_run_id
    from attempts
    left join {{ ref('int_estimate_assumptions') }} as own
        on own.cluster = attempts.cluster and own.run_id = attempts.run_id
    where method = 'estimated'
),

-- ready_us is when work began, where that is known.
beginnings as (
    select attempt_id, from_us as began_us, case when is_resized then from_us end as ready_us
    from estimated
    union all
    select attempt_id, {{ epoch_microseconds('occurred_at') }}, {{ epoch_microseconds('recovered_at') }}
    from estimated
    inner join {{ ref('int_judged_interruptions') }} using (attempt_id)
    where recovery = 'rollback' and {{ epoch_microseconds('occurred_at') }} between from_us + 1 and ran_until_us - 1
),

legs as (
    select
        estimated.*,
        began_us,
        ready_us,
        row_number() over in_time as leg,
        lead(began_us) over in_time is null as is_last,
        coalesce(lead(began_us) over in_time, ran_until_us) as ended_us
    from beginnings
    inner join estimated using (attempt_id)
    window in_time as (partition by attempt_id order by began_us, ready_us nulls last)
),

assumed as (
    select
        legs.*,
        likely_checkpoint_share,
        likely_slowdown_share,
        likely_other_share
        {%- for value in values %},
        coalesce(ready_us, began_us + round({{ value }}_startup_s * 1e6)::bigint) as {{ value }}_ready_us,
        greatest(began_us, least(ended_us, case
            when is_last and is_broken and hung_us > began_us then hung_us
            when is_broken or not is_last then ended_us - round({{ value }}_hang_s * 1e6)::bigint
            when outcome in ('RESIZING', 'RUNNING') then ended_us
            else ended_us - round({{ value }}_exit_s * 1e6)::bigint
        end)) as {{ value }}_stopped_us,
        round(1e6 * case
            when loses_unsaved_work or not is_last then {{ value }}_unsaved_s
            when is_stopped_midway then {{ value }}_unsaved_at_limit_s
            else 0
        end)::bigint as {{ value }}_unsaved_us,
        {{ value }}_checkpoint_share + {{ value }}_slowdown_share + {{ value }}_other_share as {{ value }}_overhead
        {%- endfor %}
    from legs
    inner join {{ ref('int_estimate_assumptions') }} as assumptions
        on assumptions.cluster = legs.cluster and assumptions.run_id is not distinct from legs.calibrated_run_id
),

worked as (
    select
        *, least(greatest(likely_ready_us, began_us), likely_stopped_us) as work_from_us,
        likely_stopped_us as work_to_us
    from assumed
),

-- A stop comes half an interval after a save, on average. Before the first save, it loses all.
saved as (
    select
        *,
        case
            when work_to_us - work_from_us < 2 * likely_unsaved_us then work_from_us
            else work_to_us - likely_unsaved_us
        end
            as saved_us
    from worked
)

select
    run_id,
    attempt_id,
    leg,
    began_us,
    work_from_us,
    saved_us,
    work_to_us,
    ended_us,
    case when is_last then to_us else ended_us end as suspended_until_us,
    is_broken or not is_last as is_broken,
    loses_unsaved_work and not is_resumed as is_unconfirmed,
    -- Rounding may take the three shares past the whole.
    {%- for part in ('checkpoint', 'slowdown', 'other') %}
    likely_{{ part }}_share / greatest(likely_overhead, 1) as {{ part }}_share,
    {%- endfor %}
    greatest(1 - likely_overhead, 0) as productive_share,
    (saved_us - work_from_us) * greatest(1 - likely_overhead, 0) as likely_us
    {%- for value in share_bounds().values() %},
    greatest({{ value }}_stopped_us - greatest({{ value }}_ready_us, began_us) - {{ value }}_unsaved_us, 0)
        * greatest(1 - {{ value }}_overhead, 0) as {{ value }}_us
    {%- endfor %}
from saved
