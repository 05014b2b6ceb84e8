-- One row per leg of a measured attempt that shows a step number: where it resumed, how far it got,
-- and how much of that the run kept.
{% set background_save_us = 15 * 60000000 %}
with attempts as (
    select *, lead(method) over in_run as next_method, from_us < lag(to_us) over in_run as overlaps_previous
    from {{ ref('int_numbered_attempts') }}
    window in_run as (partition by run_id order by attempt_no)
),

marks as (
    select * from {{ ref('int_progress_marks') }}
),

-- An asynchronous save is good only if its background part finished too. Where no end of that is
-- on record, a stop soon after may have cut it short.
saves as (
    select
        run_id, attempt_no, step, min(began_us) as saved_us,
        bool_and(coalesce(case
            when not is_blocking and ended_us is not null then ended_us <= to_us
            when may_be_in_background then began_us < least(hung_us, to_us) - {{ background_save_us }}
        end, true)) as is_sure
    from {{ ref('int_ledger_events') }}
    inner join attempts using (attempt_no)
    where event = 'checkpoint' and step is not null
    group by run_id, attempt_no, step
    having bool_and(coalesce(succeeded, false))
),

strides as (
    select run_id, median(to_step - previous_step) as stride
    from marks
    inner join attempts using (attempt_no)
    where to_step > previous_step and not opens_leg and previous_kind != 'restore'
    group by run_id
),

logged as (
    select
        attempt_no,
        leg,
        min(from_step) as first_step,
        max(to_step) as to_step,
        min(step) as first_logged_step,
        min(case when step is not null then to_us end) as first_us,
        bool_or(kind = 'restore') as is_restored,
        bool_or(kind = 'end') as is_last,
        bool_or(kind = 'end' and previous_kind = 'step_start') as ends_in_a_step
    from marks
    group by attempt_no, leg
    having count(step) > 0
),

-- With no restore on record, a leg whose first logged step comes soon after a save resumed from it.
resumed as (
    select
        logged.attempt_no,
        leg,
        coalesce(max(saves.step), case when first_logged_step <= stride then least(first_step, 0) end) as from_step
    from logged
    inner join attempts using (attempt_no)
    inner join strides using (run_id)
    left join saves
        on saves.run_id = attempts.run_id and saves.saved_us < first_us
        and saves.step between first_logged_step - stride and first_step
    where not is_restored
    group by logged.attempt_no, leg, first_step, first_logged_step, stride
),

legs as (
    select
        logged.*,
        run_id,
        coalesce(resumed.from_step, first_step) as from_step,
        coalesce(stride, 1) as stride,
        is_last and is_broken as is_broken,
        is_last and not loses_unsaved_work and coalesce(outcome = 'COMPLETED', true) as is_finished,
        is_last and loses_unsaved_work as loses_unsaved_work,
        next_method,
        is_resumed,
        overlaps_previous and row_number() over (partition by attempt_no order by leg) = 1 as overlaps_previous
    from logged
    inner join attempts using (attempt_no)
    left join resumed using (attempt_no, leg)
    left join strides using (run_id)
),

-- Starting afresh after a clean finish, or beside another attempt, throws nothing away.
lineages as (
    select *, sum(case when is_fresh then 1 else 0 end) over (partition by run_id order by attempt_no, leg) as lineage
    from (
        select
            *,
            overlaps_previous
                or (from_step <= 0 and lag(is_finished) over (partition by run_id order by attempt_no, leg)) as is_fresh
        from legs
    ) as compared
),

followed as (
    select
        *,
        lead(from_step) over in_order as next_from_step,
        lead(attempt_no) over in_order as next_attempt_no,
        max(to_step) over (partition by run_id, lineage order by attempt_no, leg) as furthest_step
    from lineages
    window in_order as (partition by run_id, lineage order by attempt_no, leg)
),

-- A leg is a dead end if the run went on from an earlier leg's later save instead.
judged as (
    select
        *,
        coalesce(next_working_step > to_step + stride and next_working_step <= furthest_step, false)
            or (to_step <= from_step and next_from_step is not null) as is_dead_end
    from (
        select
            *,
            min_by(
                from_step, case when to_step > from_step or next_from_step is null then attempt_no * 1e9 + leg end
            ) over (
                partition by run_id, lineage order by attempt_no, leg rows between 1 following and unbounded following
            ) as next_working_step
        from followed
    ) as looked_ahead
),

last_saves as (
    select legs.attempt_no, leg, max(saves.step) as saved_step, max(case when is_sure then saves.step end) as sure_step
    from legs
    left join saves on saves.attempt_no = legs.attempt_no and saves.step <= to_step + stride
    where loses_unsaved_work and legs.run_id in (select run_id from saves)
    group by legs.attempt_no, leg
)

select
    attempt_no,
    leg,
    from_step,
    to_step,
    -- Steps after its last mark: those that the next leg resumed from, or the one it ended in.
    case
        when next_from_step > furthest_step and next_attempt_no <= attempt_no + 1 then next_from_step - to_step
        when ends_in_a_step and not is_broken then 1
        else 0
    end as closing_steps,
    -- Null where all is kept.
    least(
        case when is_dead_end and to_step > from_step then from_step end,
        min(case when not is_dead_end then from_step end) over (
            partition by run_id, lineage order by attempt_no, leg rows between 1 following and unbounded following
        ),
        -- Where no log shows the restart, the last save is all that it can have had.
        case when last_saves.leg is not null and (next_from_step is null or next_method = 'estimated')
            then greatest(saved_step, from_step) end
    ) as kept_until_step,
    -- What is known to be kept, where only a restart could show more.
    case
        when last_saves.leg is not null and (next_from_step is null or next_method = 'estimated')
            then greatest(sure_step, from_step)
        when loses_unsaved_work and next_from_step is null and not is_resumed then from_step
    end as sure_until_step
from judged
left join last_saves using (attempt_no, leg)
