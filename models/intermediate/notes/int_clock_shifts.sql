-- One row per cluster whose faults of some format, shifted by whole or half hours, would explain
-- clearly more failed jobs.
-- Only where the faults or the jobs may have times with no zone, and a path is given for each side that may.
{% set early_s, late_s = var('fault_before_end_minutes') * 60, var('fault_after_end_minutes') * 60 %}

with sources as (
    select source_id, path, format, coalesce(2 * has_local_times::int, 1) as suspicion from {{ ref('stg_raw_sources') }}
),

stops as (
    select stops.cluster, held.node, stop_id, occurred_at, path, suspicion
    from {{ ref('int_job_stops') }} as stops
    inner join sources on sources.source_id = stops.source_id
    inner join {{ ref('int_held_nodes') }} as held on held.attempt_id = stops.attempt_id
    where outcome in ('FAILED', 'REQUEUED', 'NODE_FAIL') and exists (select 1 from sources where suspicion > 0)
),

pairs as (
    select
        faults.cluster,
        sources.format,
        faults.fault_id,
        faults.started_at,
        stops.stop_id,
        case when sources.suspicion >= stops.suspicion then sources.path end as fault_path,
        case when stops.suspicion >= sources.suspicion then stops.path end as job_path,
        {{ seconds_between('faults.started_at', 'stops.occurred_at') }} as apart_s
    from {{ ref('int_recorded_faults') }} as faults
    inner join sources on sources.source_id = faults.source_id
    inner join stops on stops.cluster = faults.cluster and stops.node = faults.node
    where is_job_killing and sources.suspicion + stops.suspicion > 0
        and abs({{ seconds_between('faults.started_at', 'stops.occurred_at') }}) <= 14.25 * 3600
),

shifts as (
    select
        cluster,
        format,
        round(apart_s / 1800) as half_hours,
        least(count(distinct fault_id), count(distinct stop_id)) as explained,
        min(started_at)::date as first_day,
        max(started_at)::date as last_day,
        min(fault_path) as fault_path,
        min(job_path) as job_path
    from pairs
    where apart_s - 1800 * round(apart_s / 1800) between -{{ late_s }} and {{ early_s }}
    group by cluster, format, round(apart_s / 1800)
),

compared as (
    select
        *,
        sum(case when half_hours = 0 then explained else 0 end) over of_format as explained_as_read,
        -- What any of the other 56 shifts explains by chance.
        ((sum(explained) over of_format) - explained) / 56 as by_chance,
        min(first_day) over of_format as from_day,
        {{ add_days('(max(last_day) over of_format)', 1) }} as to_day
    from shifts
    window of_format as (partition by cluster, format)
)

select
    cluster, format, explained, explained_as_read, fault_path, job_path, from_day, to_day,
    -- How far the faults' clock is ahead of the jobs'.
    -half_hours / 2 as ahead_hours
from compared
-- No zone is half an hour from UTC, but a watchdog waits that long.
where abs(half_hours) >= 2 and explained >= 4 + 3 * by_chance and explained > 2 * explained_as_read
qualify row_number() over (partition by cluster order by explained desc, format, half_hours) = 1
