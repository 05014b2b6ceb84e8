-- One row per finding and span of days that it concerns, with how much it puts in doubt there.
-- A finding of mart_data_notes with no row here concerns every day.
{% set log_notes -%}
    case kind when 'gap' then 'log_gaps' when 'silence' then 'silenced_logs' else 'nodes_without_logs' end
{%- endset %}

with clusters as (
    select *, cluster in (select cluster from {{ ref('int_deduped_interruptions') }}) as has_own_log
    from {{ ref('dim_clusters') }}
    where observed_from is not null
),

records as (
    select cluster, note, from_at, to_at, stops, gpu_hours from {{ ref('int_flawed_attempts') }}

    union all

    select cluster, note, from_at, to_at, 0, 0 from {{ ref('int_flawed_faults') }}

    union all

    -- Where nothing records faults, any failure with no known cause may be an interruption.
    select cluster, case when has_fault_records or has_own_log then 'unwatched_failures' else 'no_fault_records' end,
        occurred_at, occurred_at, 1, 0
    from {{ ref('fct_attribution_gaps') }}
    inner join {{ ref('int_unwatched_stops') }} using (stop_id)
    inner join clusters using (cluster)
    where kind != 'unattributed' and not is_left_out
),

-- A few stray names change little. Many mean that the faults and the GPU-hours are of different fleets.
mismatched as (
    select cluster, note, min(from_at)::date as from_day, {{ add_days('max(from_at)::date', 1) }} as to_day
    from {{ ref('int_flawed_faults') }}
    inner join clusters using (cluster)
    inner join (select cluster, count(*) as faults from {{ ref('int_recorded_faults') }} group by cluster) as totals
        using (cluster)
    where note in ('unknown_nodes', 'node_records_in_two_zones') and basis = 'in_service'
    group by cluster, note
    having count(*) > 0.25 * max(faults)
),

-- Null GPU-hours mean that all the GPU-hours of those days are in doubt.
spans as (
    select
        cluster,
        note,
        coalesce(from_at::date, observed_from) as from_day,
        coalesce({{ add_days('greatest(to_at, from_at)::date', 1) }}, observed_to) as to_day,
        stops,
        gpu_hours
    from records
    left join clusters using (cluster)

    union all

    select cluster, note, from_day, to_day, 0, null from mismatched

    union all

    select cluster, note, from_day, to_day, 0, case when note = 'silent_nodes' then 0 end
    from {{ ref('int_silent_groups') }}

    union all

    select cluster, 'silent_faults', from_day, to_day, 0, 0 from {{ ref('int_list_gaps') }}

    union all

    select cluster, 'clock_shift', from_day, to_day, 0, null from {{ ref('int_clock_shifts') }}

    union all

    select cluster, 'silent_jobs', from_day, to_day, 0, 0 from {{ ref('int_job_gaps') }}

    {%- for note in [log_notes, "'partial_log_coverage'"] %}

    union all

    select distinct cluster, {{ note }}, gap_from::date, {{ day_ceiling('gap_to') }}, 0, 0
    from {{ ref('int_log_gaps') }}
    {%- endfor %}

    union all

    select
        cluster, note, observed_from, observed_to,
        case when note = 'errors_without_time' and not has_listed_faults then occurrences else 0 end,
        case when note != 'cluster_spellings' and not (note = 'logs_follow_faults' and basis = 'in_service') then 0 end
    from {{ ref('mart_data_notes') }}
    inner join clusters using (cluster)
    where affects_figures
        and note in (
            'no_fault_records', 'errors_without_time', 'cluster_spellings', 'logs_follow_faults',
            'outages_from_logs_only'
        )
),

summed as (
    select
        cluster, note, from_day, to_day, sum(stops)::bigint as stops,
        case when count(gpu_hours) = count(*) then sum(gpu_hours) end::double as gpu_hours
    from spans
    where from_day < to_day
    group by cluster, note, from_day, to_day
)

select
    summed.*,
    stops > 0 or coalesce(gpu_hours > 0, true) as clouds_mtbi,
    gpu_hours is null or summed.note in ('outages_from_logs_only', 'logs_follow_faults') as clouds_availability
from summed
inner join {{ ref('mart_data_notes') }} as notes on notes.cluster = summed.cluster and notes.note = summed.note
