-- One row per cluster and reason to doubt its job records.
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
    select cluster, job_id
    from first_attempts
    inner join spans using (cluster)
    where submitted_at >= first_ended_at and (
        restarts > 0
        or (
            restarts is null and to_next_number <= 1000
            and {{ seconds_between('next_submitted_at', 'submitted_at') }} between 5 and {{ var('runaway_days') }} * 86400
        )
    )
),

repeats as (
    select
        early.cluster,
        early.job_id,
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
        cluster,
        job_id,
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
)

select cluster, 'no_gpu_jobs' as note, count(*) as occurrences,
    'None of its ' || count(*) || ' job record(s) holds a GPU, so they give no GPU-hours or interruptions. '
        || 'In Slurm, AccountingStorageTRES must list gres/gpu, and sacct needs -P and the field AllocTRES.' as message,
    true as affects_figures
from started
group by cluster
having coalesce(max(gpus), 0) = 0

union all

select cluster, 'unknown_job_gpus', count(*) - count(gpus),
    (count(*) - count(gpus)) || ' attempt(s) have no GPU count, and are in no figure. Export them with '
        || 'sacct -P and the field AllocTRES; Slurm records GPUs only while AccountingStorageTRES lists gres/gpu.',
    true
from started
group by cluster
having max(gpus) > 0 and count(*) > count(gpus)

union all

select cluster, 'missing_attempts', count(*),
    count(*) || ' job(s), such as ' || min(job_id) || ', were restarted but have no earlier attempt, so node '
        || 'failures are missing and the MTBI is too high. Export again with sacct -D, over the whole period.',
    true
from lone_restarts
group by cluster

union all

select cluster, 'runaway_jobs', count(*) filter (where is_runaway),
    count(*) filter (where is_runaway) || ' job(s), such as ' || min(job_id) filter (where is_runaway)
        || ', are on record as running long past any time limit, and add '
        || round(coalesce(sum(gpu_hours) filter (where is_runaway), 0))::bigint || ' of its '
        || round(coalesce(sum(gpu_hours), 0))::bigint || ' GPU-hours. If they are dead, close them with '
        || '`sacctmgr show runawayjobs` and export them again.',
    coalesce(sum(gpu_hours) filter (where is_runaway), 0) > 0
from started
group by cluster
having bool_or(is_runaway)

union all

-- Some zones are a half or a quarter of an hour from their neighbours.
select cluster, 'jobs_repeated_at_offset', count(distinct attempt_id),
    count(distinct attempt_id) || ' attempt(s), such as of job ' || min(job_id) || ', are in two files '
        || round(min(offset_s) / 3600, 2) || ' hours apart, and count twice. Ingest the file with local '
        || 'times again, with the right --timezone.',
    true
from repeats
where offset_s % 900 = 0 and offset_s <= 26 * 3600
    and coalesce(end_offset_s, submit_offset_s) = offset_s
    and coalesce(submit_offset_s, offset_s) = offset_s
group by cluster

union all

-- Each attempt has a submit time of its own, so these are one attempt with two starts.
select cluster, 'clipped_jobs', count(distinct attempt_id),
    count(distinct attempt_id) || ' attempt(s), such as of job ' || min(job_id) || ', start at different times in '
        || 'two files, and may count twice. Forget the file that was exported with sacct -T, and export it without.',
    true
from repeats
where is_from_sacct and submit_offset_s = 0
group by cluster

union all

select cluster, 'impossible_job_clocks', count(*),
    count(*) || ' attempt(s) have impossible times: job ' || min(job_id || ' ' || oddity)
        || '. Check --timezone and the clock of the scheduler, or export with SLURM_TIME_FORMAT=%s.',
    true
from clocks
where oddity is not null
group by cluster
