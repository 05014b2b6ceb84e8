-- One row per cluster and observed day.
with interruptions as (
    select *, occurred_at::date as day from {{ ref('fct_interruptions') }}
),

counted as (
    select * from interruptions where is_counted
),

left_out as (
    select cluster, day, count(*) as left_out_interruptions
    from interruptions
    where is_in_blind_spot
    group by cluster, day
),

unexplained as (
    select cluster, occurred_at::date as day, count(*) as failures
    from {{ ref('fct_attribution_gaps') }}
    where kind = 'unexplained_failure'
    group by cluster, occurred_at::date
),

-- A doubt's stops and GPU-hours are spread evenly over its days.
doubts as (
    select
        days.cluster,
        days.day,
        sum(doubts.stops / {{ days_between('from_day', 'to_day') }}) as stops,
        sum(coalesce(doubts.gpu_hours / {{ days_between('from_day', 'to_day') }}, days.gpu_hours)) as gpu_hours
    from {{ ref('fct_doubts') }} as doubts
    inner join {{ ref('int_exposure_daily') }} as days
        on days.cluster = doubts.cluster and days.day >= from_day and days.day < to_day
    where clouds_mtbi
    group by days.cluster, days.day
),

totals as (
    select
        exposure.*,
        coalesce(counts.interruptions, 0) as interruptions,
        coalesce(counts.incident_squares, 0) as incident_squares,
        incidents.incidents,
        incidents.largest_incident,
        case when exposure.basis = 'allocated' then coalesce(unexplained.failures, 0) end as unexplained_failures,
        coalesce(left_out_interruptions, 0) as left_out_interruptions,
        coalesce(doubts.stops, 0)::double as hidden_stops,
        least(coalesce(doubts.gpu_hours, 0), exposure.gpu_hours)::double as doubtful_gpu_hours,
        burstiness.week_dispersion as dispersion
    from {{ ref('int_exposure_daily') }} as exposure
    inner join {{ ref('mart_burstiness') }} as burstiness on burstiness.cluster = exposure.cluster
    inner join {{ ref('mart_incidents_daily') }} as incidents
        on incidents.cluster = exposure.cluster and incidents.day = exposure.day
    left join ({{ interruption_counts('counted', 'cluster, day') }}) as counts
        on counts.cluster = exposure.cluster and counts.day = exposure.day
    {%- for joined in ['unexplained', 'left_out', 'doubts'] %}
    left join {{ joined }} on {{ joined }}.cluster = exposure.cluster and {{ joined }}.day = exposure.day
    {%- endfor %}
)

{{ with_verdict('totals', ref('poisson_limits'), 'cluster, day, basis') }}
