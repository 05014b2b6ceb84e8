-- One row per training event, however many files or ranks reported it.
{# Written out at each use, so that the scan reads only the columns that it needs and is not stored. #}
{% set placed %}
    select
        coalesce(events.cluster, homes.cluster, 'default') as cluster,
        coalesce(scheduled.job_id, events.job_id) as job_id,
        event,
        started_at,
        case when event in ('step', 'checkpoint', 'restore', 'replica_lost', 'replica_joined')
            then ended_at else coalesce(ended_at, started_at) end as ended_at,
        -- The time that the log itself gives, and so the one on which copies agree.
        case when event in ('step', 'watchdog_timeout') then coalesce(ended_at, started_at) else started_at end
            as stamped_at,
        -- What tells two events of one kind, step and moment apart.
        case
            when event like 'replica%' then cast(replicas as string)
            when event = 'checkpoint' then cast(coalesce(is_blocking, true) as string)
            when event = 'job_end' then detail
        end as variant,
        step,
        steps,
        step_s,
        case when event = 'checkpoint' then coalesce(is_blocking, true) end as is_blocking,
        case when event in ('checkpoint', 'restore')
            then coalesce(succeeded, case when recorded_by is null or ended_at is not null then true end) end
            as succeeded,
        replicas,
        tokens,
        tflops_per_gpu,
        coalesce(events.gpus, sources.declared_nodes * sources.gpus_per_node) as gpus,
        events.gpus is not null as are_gpus_logged,
        checkpoint_dir,
        timeout_s,
        is_time_inferred,
        detail,
        recorded_by,
        sources.exported_at,
        source_id,
        source_line
    from {{ ref('stg_raw_training_events') }} as events
    inner join {{ ref('stg_raw_sources') }} as sources using (source_id)
    left join homes on homes.stated_job_id = events.job_id
    left join scheduled
        on scheduled.cluster = coalesce(events.cluster, homes.cluster) and scheduled.stated_job_id = events.job_id
{% endset %}

with names as (
    select cluster, job_id as stated_job_id, job_id from {{ ref('int_attempts') }}
    union all
    -- An array task's log uses the task's own job number.
    select cluster, job_id_raw, job_id from {{ ref('int_attempts') }}
    where job_id_raw is not null and started_at is not null
),

scheduled as (
    select cluster, stated_job_id, min(job_id) as job_id
    from names
    where stated_job_id in (select job_id from {{ ref('stg_raw_training_events') }})
    group by cluster, stated_job_id
),

homes as (
    select stated_job_id, min(cluster) as cluster
    from (
        select cluster, stated_job_id from scheduled
        union
        select cluster, job_id from {{ ref('stg_raw_training_events') }} where cluster is not null
    ) as known
    group by stated_job_id
    having count(*) = 1
),

-- Sorting is costly, so steps with no copy skip it. A step has none if it is on record once, or twice and far apart.
repeated as (
    select cluster, job_id, step
    from ({{ placed }}) as placed
    where event = 'step'
    group by cluster, job_id, step
    having count(*) > case
        when {{ seconds_between('min(stamped_at)', 'max(stamped_at)') }} > {{ var('log_skew_seconds') }} then 2 else 1
    end
),

{% set marked -%}
    select placed.*, event != 'step' or placed.step is null or repeated.step is not null as may_be_a_copy
    from ({{ placed }}) as placed
    left join repeated
        on repeated.cluster = placed.cluster and repeated.job_id = placed.job_id and repeated.step = placed.step
{%- endset %}

-- Each rank's log has the same event by its own clock.
compared as (
    select
        *,
        {{ seconds_between('lag(stamped_at) over alike', 'stamped_at') }} <= case
            when event in ('job_start', 'training_start', 'watchdog_timeout', 'crash', 'job_end')
                then {{ var('training_skew_seconds') }}
            when step is not null and recorded_by is not null then {{ var('log_skew_seconds') }}
            else 0
        end as is_copy
    from ({{ marked }}) as marked
    where may_be_a_copy
    window alike as (
        partition by cluster, job_id, event, step, variant order by stamped_at, source_id, source_line
    )
),

grouped as (
    select
        *,
        sum(case when is_copy then 0 else 1 end) over (
            partition by cluster, job_id, event, step, variant order by stamped_at
        ) as occurrence
    from compared
),

{% set columns -%}
    cluster, job_id, event, started_at, ended_at, step, steps, step_s, is_blocking, succeeded, replicas, tokens,
    tflops_per_gpu, gpus, are_gpus_logged, checkpoint_dir, timeout_s, is_time_inferred, detail, source_id, source_line,
    -- The moment that decides which attempt it belongs to.
    case
        when event = 'step' and ended_at is not null
            then {{ add_seconds('started_at', seconds_between('started_at', 'ended_at') ~ ' / 2') }}
        else stamped_at
    end as placed_at
{%- endset %}

originals as (
    select {{ columns }}
    from grouped
    -- Prefer a later copy of the log, which shows how a save ended.
    qualify row_number() over (
        partition by cluster, job_id, event, step, variant, occurrence
        order by ended_at is null, succeeded is null, is_time_inferred, stamped_at, {{ newest_first('grouped') }}
    ) = 1
)

select * from originals
union all
select {{ columns }} from ({{ marked }}) as marked where not may_be_a_copy
