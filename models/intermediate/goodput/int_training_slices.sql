-- One row per slice of a measured attempt. A stretch lies between two marks, or within one, and is
-- cut into slices at midnight and wherever a save, a restore or a change of replicas begins or ends.
{% set day_us = 86400000000 %}

with attempts as (
    select * from {{ ref('int_numbered_attempts') }} where method = 'measured'
),

marks as (
    select * from {{ ref('int_progress_marks') }}
),

pauses as (
    select
        attempt_no,
        least(greatest(began_us, from_us), to_us) as from_us,
        least(greatest(ended_us, from_us), to_us) as to_us,
        (event = 'checkpoint')::int as saves,
        (event = 'restore')::int as restores
    from {{ ref('int_ledger_events') }}
    inner join attempts using (attempt_no)
    where ended_us > began_us and (event = 'restore' or (event = 'checkpoint' and is_blocking))
),

midnights as (
    select
        attempt_no, from_us,
        {{ each_integer('floor(from_us / %d)::bigint' % day_us, 'floor(to_us / %d)::bigint' % day_us) }} as day_no
    from attempts
),

-- Stretch 2n is the gap before mark n, and 2n + 1 is the mark's own time.
points as (
    select attempt_no, previous_us as at_us, 2 * mark as stretch, 0 as saves, 0 as restores, 0::bigint as period
    from marks where from_us > previous_us
    union all
    select attempt_no, from_us, 2 * mark + 1, 0, 0, 0 from marks where to_us > from_us
    union all
    select attempt_no, from_us, 0, saves, restores, 0 from pauses
    union all
    select attempt_no, to_us, 0, -saves, -restores, 0 from pauses
    union all
    select attempt_no, least(greatest(periods.from_us, attempts.from_us), to_us), 0, 0, 0, period
    from {{ ref('int_replica_periods') }} as periods
    inner join attempts using (attempt_no)
    union all
    select attempt_no, day_no * {{ day_us }}, 0, 0, 0, 0 from midnights where day_no * {{ day_us }} > from_us
    union all
    select attempt_no, to_us, 0, 0, 0, 0 from attempts
),

swept as (
    select
        attempt_no,
        at_us as from_us,
        lead(at_us) over (partition by attempt_no order by at_us) as to_us,
        max(stretch) over so_far as stretch,
        max(period) over so_far as period,
        case when sum(restores) over so_far > 0 then 'restore' when sum(saves) over so_far > 0 then 'checkpoint' end
            as pause
    from points
    window so_far as (partition by attempt_no order by at_us)
)

select * from swept where to_us > from_us
