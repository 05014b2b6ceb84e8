{#
    One row per timed step of saving or recovering, with the job's GPUs. `name` is the input of a
    forecast that it measures: save_s, background_s, interval_s, detect_s, wait_s or restart_s.
#}
{% macro stored_recovery_durations() %}
    with events as (
        select
            events.*,
            coalesce(attempts.gpus, events.gpus) as job_gpus,
            attempts.started_at as allocated_at
        from fct_training_events as events
        left join fct_job_attempts as attempts using (attempt_id)
        where {{ in_chosen_cluster('events') }} and {{ in_chosen_period('events.started_at') }}
    ),

    attempts as (
        select
            attempt_id, gpus, ended_at,
            lead(started_at) over (partition by cluster, run_id order by started_at)
                as next_started_at
        from fct_job_attempts
        where started_at is not null
    ),

    stops as (
        select
            stops.*,
            attempts.gpus as job_gpus,
            epoch(attempts.next_started_at) - epoch(attempts.ended_at) as waited_s
        from counted_interruptions(from_day, to_day, only_cluster) as stops
        inner join attempts using (attempt_id)
        where stops.recovery in ('restart', 'rollback')
    ),

    saves as (
        select
            *,
            epoch(ended_at) - epoch(started_at) as took_s,
            epoch(started_at) - epoch(lag(coalesce(ended_at, started_at)) over in_order) as since_s,
            step = lag(step) over in_order as is_same_step
        from events
        where event = 'checkpoint' and succeeded
        window in_order as (
            partition by cluster, job_id, attempt_id, is_blocking order by started_at
        )
    ),

    -- Only a log that saw the launch, or the first step after a load, times a start-up.
    startups as (
        select
            epoch(min(started_at) filter (event = 'step'))
                - epoch(coalesce(min(allocated_at), min(started_at) filter (event = 'job_start')))
                as took_s,
            max(job_gpus) as job_gpus
        from events
        where attempt_id is not null and coalesce(allocated_at >= from_day::date, true)
        group by attempt_id
        having min(started_at) filter (event in ('job_start', 'restore'))
                <= min(started_at) filter (event = 'step')
            or min(step - coalesce(steps, 1)) filter (event = 'step') <= 0
    ),

    samples (name, seconds, gpus) as (
        -- A save of no length is one whose log gave only its end.
        select if(is_blocking, 'save_s', 'background_s'), took_s, job_gpus
        from saves
        where took_s > 0
        union all
        select 'interval_s', since_s, job_gpus
        from saves
        where is_blocking and since_s > 0 and is_same_step is not true
        union all
        select 'detect_s', time_to_detect_s, job_gpus from stops
        union all
        select 'wait_s', if(recovery = 'rollback', 0, waited_s), job_gpus from stops
        union all
        select 'restart_s', time_to_recover_s, job_gpus from stops where recovery = 'rollback'
        union all
        select 'restart_s', took_s, job_gpus from startups
    )

    from samples where seconds >= 0
{% endmacro %}
