-- One row per source, cluster and kind of record, with the span of days that it covers.
with records as (
    select source_id, cluster, 'jobs' as kind, started_at, counted_until as ended_at,
        -- An attempt that failed on the stroke of midnight did so on the new day.
        case when outcome != 'COMPLETED' then ended_at end as stopped_at
    from {{ ref('int_attempts') }}
    where gpus > 0 and started_at is not null
    union all
    select source_id, cluster, 'faults', started_at, ended_at, null from {{ ref('int_classed_faults') }}
    where source_id not in (select source_id from {{ ref('int_slurm_coverage') }})
    union all
    select source_id, cluster, kind, started_at, ended_at, last_started_at from {{ ref('int_slurm_coverage') }}
    union all
    select source_id, cluster, log || '_log', watched_from, watched_to, last_line_at from {{ ref('int_log_files') }}
    union all
    select source_id, cluster, 'interruptions', occurred_at, null, null from {{ ref('int_deduped_interruptions') }}
    union all
    select source_id, cluster, 'inventory', null, null, null from {{ ref('int_deduped_inventory') }}
    union all
    select source_id, cluster, 'repairs', null, null, null from {{ ref('int_deduped_repairs') }}
),

spans as (
    select
        source_id,
        cluster,
        kind,
        min(started_at)::date as first_day,
        greatest(
            {{ add_days('greatest(max(started_at), max(stopped_at))::date', 1) }},
            {{ day_ceiling('max(ended_at)') }}
        ) as after_last_day
    from records
    group by source_id, cluster, kind
)

select
    source_id,
    cluster,
    kind,
    -- For a log, --start-date may only name the year, and a ring buffer forgets its start.
    case
        when kind in ('jobs', 'kernel_log') then first_day
        else coalesce(sources.start_date, first_day)
    end as observed_from,
    case when kind != 'kernel_log' or first_day is not null
        then greatest(after_last_day, {{ day_ceiling('sources.as_of') }}) end as observed_to,
    sources.simulated,
    sources.declared_nodes,
    sources.gpus_per_node,
    sources.exported_at
from spans
inner join {{ ref('stg_raw_sources') }} as sources using (source_id)
