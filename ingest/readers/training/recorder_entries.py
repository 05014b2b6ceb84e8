"""`ml-goodput-measurement`'s recorder: it logs when each step starts, and never when one ends."""

from fleetgauge.ingest.reader import Reading
from fleetgauge.ingest.readers.training.events import BLOCKING_PART_ONLY
from fleetgauge.warehouse.sql_text import literal

TIME_KEYS = (
    "step_start_time",
    "job_start_time",
    "job_end_time",
    "tpu_init_start_time",
    "training_prep_start_time",
    "custom_badput_event_start_time",
    "custom_badput_event_end_time",
    "checkpoint_manager_blocking_start_time",
    "checkpoint_manager_start_time",
)
LENGTH_KEYS = ("checkpoint_manager_blocking_duration_secs", "checkpoint_manager_duration_secs")
SAVE, RESTORE = TIME_KEYS[-2:]


def rows(reading: Reading) -> str:
    """A step lasts until the next entry, unless the job started again in between. Then its end is
    not known. Time that the job itself declares as lost, such as an evaluation, ends it early. A
    save lies within its step."""
    has_pauses = reading.db.execute("from entries where kind like 'custom%' limit 1").fetchall()
    # This join sorts every step, even where it has nothing to join.
    with_pauses = (
        'asof left join pauses on pauses.job_id = recorded.job_id and pauses."at" <= recorded."at"'
        if has_pauses
        else "cross join (select 0 as paused_s)"
    )
    return f"""
    with recorded as not materialized (
        select source_line, kind, step, "at", took_s,
            -- Orbax writes its saves and restores into the job's log with no job name.
            coalesce(job_id, (select min(job_id) from entries having min(job_id) = max(job_id)))
                as job_id
        from entries where kind in {TIME_KEYS} and source_problem is null
    ),
    pauses as (
        select job_id, "at", sum(paused_s) over (partition by job_id order by "at") as paused_s
        from (
            select *, case when lag(kind) over in_order like '%start_time'
                then "at" - lag("at") over in_order else 0 end as paused_s
            from recorded where kind like 'custom%'
            window in_order as (partition by job_id order by "at", source_line)
        )
        where kind like '%end_time'
    ),
    neighbours as materialized (
        select
            source_line, recorded.job_id, step, recorded."at", took_s,
            case kind when 'step_start_time' then 'step' when 'job_start_time' then 'job_start'
                when 'job_end_time' then 'job_end' when '{RESTORE}' then 'restore' end as event,
            lead(kind = 'job_end_time') over in_order as is_last,
            lead(if(kind = 'step_start_time', step, null)) over in_order as next_step,
            lead(recorded."at") over in_order as next_at,
            lead(source_line) over in_order as next_line,
            coalesce(lead(paused_s) over in_order, 0) - coalesce(paused_s, 0) as paused_s
        from recorded {with_pauses}
        where kind not like 'custom%' and kind != '{SAVE}'
        window in_order as (
            partition by recorded.job_id
            order by recorded."at", kind = 'step_start_time', source_line
        )
    )
    select
        job_id, source_line, event, "at" as started_at,
        case when event = 'step' and next_step > neighbours.step then next_step - neighbours.step
            end as steps,
        -- Loops differ on whether the step of a save is made again, so the next step decides.
        if(event = 'restore', greatest(coalesce(next_step - 1, neighbours.step), 0),
            neighbours.step + coalesce(steps, 1) - 1) as step,
        case when event = 'restore' then "at" + took_s
            when steps is not null or (event = 'step' and is_last)
            then greatest("at", next_at - paused_s) end as ended_at
    from neighbours
    where event is not null
        -- Each host may record the same step.
        and (event = 'step' and next_step = neighbours.step and next_at - "at" < 2) is not true
    union all by name
    select job_id, source_line, 'checkpoint' as event, "at" as started_at,
        "at" + took_s as ended_at, step, {literal(BLOCKING_PART_ONLY)} as detail
    from recorded where kind = '{SAVE}'
    union all by name
    select job_id, next_line as source_line, 'restore' as event, next_at as started_at,
        next_at as ended_at, next_step - 1 as step, true as is_time_inferred
    from neighbours
    join (
        select job_id, min(step) as first_step from neighbours where event = 'step' group by job_id
    ) using (job_id)
    where next_step > first_step and event is distinct from 'restore'
        and (next_step < neighbours.step or event is distinct from 'step')
    """
