-- One row per cluster and reason to doubt its job records.
with clusters as (
    select
        cluster, count(*) as attempts, coalesce(max(gpus), 0) as most_gpus, coalesce(sum(gpu_hours), 0) as all_gpu_hours
    from {{ ref('int_attempts') }}
    where started_at is not null
    group by cluster
),

flaws as (
    select
        cluster, note, count(*) as occurrences, min(job_id) as job_id,
        min_by(detail, job_id || ' ' || detail) as detail, sum(gpu_hours) as gpu_hours
    from {{ ref('int_flawed_attempts') }}
    group by cluster, note
)

select cluster, 'no_gpu_jobs' as note, attempts as occurrences,
    'None of its ' || attempts || ' job record(s) holds a GPU, so they give no GPU-hours or interruptions. '
        || 'In Slurm, AccountingStorageTRES must list gres/gpu, and sacct needs -P and the field AllocTRES.' as message,
    true as affects_figures
from clusters
where most_gpus = 0

union all

select
    cluster,
    note,
    occurrences,
    occurrences || case note
        when 'unknown_job_gpus' then ' attempt(s) have no GPU count, and are in no figure. Export them with '
            || 'sacct -P and the field AllocTRES; Slurm records GPUs only while AccountingStorageTRES lists gres/gpu.'
        when 'missing_attempts'
            then ' job(s), such as ' || job_id || ', were restarted but have no earlier attempt, so node '
            || 'failures are missing and the MTBI is too high. Export again with sacct -D, over the whole period.'
        when 'runaway_jobs'
            then ' job(s), such as ' || job_id || ', are on record as running long past any time limit, and add '
            || round(gpu_hours)::bigint || ' of its ' || round(all_gpu_hours)::bigint
            || ' GPU-hours. If they are dead, close them with `sacctmgr show runawayjobs` and export them again.'
        when 'jobs_repeated_at_offset' then ' attempt(s), such as of job ' || job_id || ', are in two files ' || detail
            || ' hours apart, and count twice. Ingest the file with local times again, with the right --timezone.'
        when 'clipped_jobs' then ' attempt(s), such as of job ' || job_id || ', start at different times in '
            || 'two files, and may count twice. Forget the file that was exported with sacct -T, and export it without.'
        when 'impossible_job_clocks' then ' attempt(s) have impossible times: job ' || job_id || ' ' || detail
            || '. Check --timezone and the clock of the scheduler, or export with SLURM_TIME_FORMAT=%s.'
        when 'jobs_without_nodes'
            then ' failed attempt(s) list no nodes, so no fault can explain them. Export the column nodes.'
    end,
    note != 'runaway_jobs' or gpu_hours > 0
from flaws
left join clusters using (cluster)
