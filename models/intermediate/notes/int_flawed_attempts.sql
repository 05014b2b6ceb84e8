-- One row per attempt and flaw in its record.
{# Clocks of a controller and its nodes differ a little without harm. #}
{% set slack_s = 60 %}

with attempts as (
    select * from {{ ref('int_attempts') }}
),

started as (
    select * from attempts where started_at is not null
),

-- Slurm numbers jobs as they are submitted, and gives a requeued job a new submit time.
first_attempts as (
    select
        *,
        lead(try_cast(job_id as bigint)) over by_number - try_cast(job_id as bigint) as to_next_number,
        lead(submitted_at) over by_number as next_submitted_at
    from attempts
    where attempt = 1 and recorded_by is not null
    window by_number as (partition by cluster order by try_cast(job_id as bigint) nulls last, job_id)
),

spans as (
    select cluster, min(ended_at) as first_ended_at from attempts group by cluster
),

-- An attempt that ended before the records begin is not missing.
lone_restarts as (
    select attempt_id
    from first_attempts
    inner join spans using (cluster)
    where submitted_at >= first_ended_at and (
        restarts > 0
        or (
            restarts is null and to_next_number <= 1000
            and {{ seconds_between('next_submitted_at', 'submitted_at') }}
                between 5 and {{ var('runaway_days') }} * 86400
        )
    )
),

repeats as (
    select
        late.attempt_id,
        early.recorded_by = 'sacct' and late.recorded_by = 'sacct' as is_from_sacct,
        {{ seconds_between('early.started_at', 'late.started_at') }} as offset_s,
        {{ seconds_between('early.ended_at', 'late.ended_at') }} as end_offset_s,
        {{ seconds_between('early.submitted_at', 'late.submitted_at') }} as submit_offset_s
    from started as early
    inner join started as late
        on late.cluster = early.cluster and late.job_id = early.job_id
        and late.source_id != early.source_id and late.started_at > early.started_at
    where late.attempt > 1 and (late.state = early.state or late.ended_at is null or early.ended_at is null)
),

clocks as (
    select
        attempt_id,
        case
            when {{ seconds_between('started_at', 'submitted_at') }} > {{ slack_s }}
                then 'starts before it was submitted'
            when elapsed_s - {{ seconds_between('started_at', 'ended_at') }} > {{ slack_s }}
                then 'ran for longer than from its start to its end'
            when {{ seconds_between('started_at', 'ended_at') }} - elapsed_s - coalesce(suspended_s, 0) = 3600
                then 'ends just an hour later than its Elapsed allows'
            when recorded_by is not null
                and {{ seconds_between('exported_at', 'counted_until') }} > 10 * {{ slack_s }}
                then 'runs past the time of its export'
        end as oddity
    from started
),

flaws as (
    select attempt_id, 'missing_attempts' as note, null::string as detail from lone_restarts
    union all
    select attempt_id, 'unknown_job_gpus', null from started
    where gpus is null and cluster in (select cluster from started where gpus > 0)
    union all
    select attempt_id, 'runaway_jobs', null from started where is_runaway
    union all
    -- Some zones are a half or a quarter of an hour from their neighbours.
    select attempt_id, 'jobs_repeated_at_offset', round(min(offset_s) / 3600, 2)::string
    from repeats
    where offset_s % 900 = 0 and offset_s <= 26 * 3600
        and coalesce(end_offset_s, submit_offset_s) = offset_s
        and coalesce(submit_offset_s, offset_s) = offset_s
    group by attempt_id
    union all
    -- Each attempt has a submit time of its own, so these are one attempt with two starts.
    select distinct attempt_id, 'clipped_jobs', null from repeats where is_from_sacct and submit_offset_s = 0
    union all
    select attempt_id, 'impossible_job_clocks', oddity from clocks where oddity is not null
    union all
    select attempt_id, 'jobs_without_nodes', null
    from started
    where gpus > 0 and outcome in ('FAILED', 'REQUEUED', 'CANCELLED', 'TIMEOUT')
        and cluster in (select cluster from {{ ref('int_clusters') }} where has_fault_records)
        and not exists (
            select 1 from {{ ref('int_attempt_places') }} as places where places.attempt_id = started.attempt_id
        )
)

select
    cluster,
    note,
    job_id,
    detail,
    case when note = 'jobs_without_nodes' then counted_until else coalesce(started_at, submitted_at) end as from_at,
    case when note = 'missing_attempts' then coalesce(started_at, submitted_at) else counted_until end as to_at,
    case note
        when 'missing_attempts' then coalesce(restarts, 1)
        when 'jobs_without_nodes' then (outcome in ('FAILED', 'REQUEUED'))::int
        else 0
    end as stops,
    case when note in ('missing_attempts', 'jobs_without_nodes') then 0 else coalesce(gpu_hours, 0) end as gpu_hours
from flaws
inner join attempts using (attempt_id)
