{# One row per cluster with job records. #}
{% macro stored_occupancy() %}
    with clusters as ({{ clusters_in_period() }}),

    totals as (
        select
            days.cluster,
            bool_or(clusters.simulated) as simulated,
            min(day) as observed_from,
            max(day) + 1 as observed_to,
            count(*) filter (where occupancy >= target_occupancy) as days_on_target,
            min(occupancy) as lowest_day,
            max(occupancy) as highest_day
            {%- for kind in ['in_service', 'allocated', 'standby', 'out_of_service', 'stranded', 'sliced'] %},
            sum({{ kind }}_gpu_hours) as {{ kind }}_gpu_hours
            {%- endfor %}
        from mart_occupancy_daily as days
        {{ within_period('days', 'day') }}
        group by days.cluster
    )

    select
        cluster, simulated, observed_from, observed_to, {{ occupancy_columns() }}, lowest_day, highest_day,
        case when lowest_day is not null then days_on_target end as days_on_target
    from totals
    order by cluster
{% endmacro %}

{# One row per week, for the chosen clusters together, over the days with a known size. #}
{% macro stored_weekly_occupancy() %}
    {%- set kinds = [
        'in_service', 'allocated', 'standby', 'out_of_service', 'stranded', 'sliced'
    ] %}
    with totals as (
        select
            date_trunc('week', day)::date as monday,
            count(distinct day) as days
            {%- for kind in kinds %},
            sum({{ kind }}_gpu_hours) as {{ kind }}_gpu_hours
            {%- endfor %}
        from mart_occupancy_daily as daily
        where daily.in_service_gpu_hours is not null
            and {{ in_chosen_cluster('daily') }} and {{ in_chosen_period('day') }}
        group by monday
    )

    select monday, days, {{ occupancy_columns() }} from totals order by monday
{% endmacro %}

{# One row per cluster and size, of the attempts on several nodes that started in the period. #}
{% macro stored_job_spread() %}
    with clusters as ({{ clusters_in_period() }})

    select
        spread.cluster,
        fewest_blocks,
        count(*) as attempts,
        sum(gpu_hours) as gpu_hours,
        avg(blocks) as mean_blocks,
        max(blocks) as most_blocks,
        count(*) filter (where blocks > fewest_blocks) / count(*) as scattered_share
    from mart_job_spread as spread
    {{ within_period('spread', 'started_at') }}
    where node_count > 1
    group by all
    order by all
{% endmacro %}
