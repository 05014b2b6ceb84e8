-- One row per attempt and kind of wait between it and the run's attempt before.
{{ config(materialized='ephemeral') }}

with attempts as (
    select
        *,
        max(to_us) over (partition by run_id order by place_in_run rows between unbounded preceding and 1 preceding)
            as stopped_us,
        lag(job_id) over in_run = job_id as is_same_job,
        lag(awaits_restart) over in_run as awaits,
        lag(interruption_id) over in_run is not null as was_interrupted,
        lag(chain_id) over in_run != chain_id as is_other_chain
    from {{ ref('int_ledger_attempts') }}
    window in_run as (partition by run_id order by place_in_run)
),

-- A crash that only a log shows may be the user's own, so it is a restart only if the same job goes on.
waits as (
    select
        *,
        was_interrupted or (awaits and is_same_job) as is_restart,
        case
            when was_interrupted or (is_same_job and (awaits or outcome is not null)) then stopped_us
            else least(greatest(coalesce(submitted_us, from_us), stopped_us), from_us)
        end as queued_us
    from attempts
    where stopped_us < from_us
)

select
    run_id, attempt_id, stopped_us as from_us, queued_us as to_us,
    -- Only a stated run, or one job, shows that the work was meant to go on meanwhile.
    case when is_run_stated or is_same_job then 'other' else 'between_jobs' end as bucket,
    case when is_run_stated or is_same_job then 'not_queued' end as cause
from waits
-- People reuse names, so a name alone does not show that anyone was waiting for the next job.
where is_same_job or not is_other_chain
union all
select run_id, attempt_id, queued_us, from_us, case when is_restart then 'restart_wait' else 'queue_wait' end, null
from waits
