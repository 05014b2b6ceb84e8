{# One row per basis; with grain 'day', 'week' or 'month', one per basis and such period; with per_cluster, one per cluster too. #}
{% macro stored_reliability() %}
    with clusters as ({{ clusters_in_period() }}),

    days as (
        from mart_reliability_daily where only_platform is null
        union all by name
        from platform_days(only_platform, from_day, to_day, only_cluster) where only_platform is not null
    ),

    periods as (
        select
            days.cluster,
            days.basis,
            clusters.simulated,
            case
                when grain is null then null
                when grain::varchar in ('day', 'week', 'month') then date_trunc(grain::varchar, day)
                else error('grain is day, week or month')
            end as period,
            min(day) as first_day,
            max(day) as last_day,
            {{ dispersion_over('count(*)') }} as dispersion,
            {{ reliability_sums() }}
        from days
        {{ within_period('days', 'day') }}
        group by days.cluster, days.basis, clusters.simulated, period, week_dispersion, long_dispersion
    ),

    totals as (
        select
            basis,
            min(first_day) as observed_from,
            max(last_day) + 1 as observed_to,
            list_sort(list(cluster)) as clusters,
            bool_or(simulated) as simulated,
            {{ pooled_dispersion() }} as dispersion,
            {{ reliability_sums() }}
        from periods
        group by basis, period, case when per_cluster then cluster end
    )

    {{ with_verdict(
        'totals',
        'poisson_limits',
        'basis, observed_from, observed_to, clusters, simulated, '
        ~ var('target_per_8k_per_day') ~ '::double as target_per_8k_per_day, '
        ~ target_mtbi() ~ ' as target_mtbi_gpu_hours, '
        ~ ('null' if var('target_availability') is none else var('target_availability'))
        ~ '::double as target_availability'
    ) }}
    order by basis, observed_from
{% endmacro %}

{# One row per basis and class, or owner. Each is measured against the whole exposure. #}
{% macro stored_reliability_by_cause() %}
    with clusters as ({{ clusters_in_period() }}),

    counted as ({{ counted_on_platform() }}),

    days as (
        select cluster, day, failure_class, owner, interruptions, incident_squares
        from mart_attribution_daily
        where only_platform is null
        union all
        from ({{ interruption_counts('counted', 'cluster, day, failure_class, owner') }}) where only_platform is not null
    ),

    named as (
        select
            days.*,
            clusters.basis,
            case dimension
                when 'failure_class' then failure_class
                when 'owner' then owner
                else error('the dimension is failure_class or owner')
            end as name
        from days
        {{ within_period('days', 'day') }}
    ),

    counts as (
        select basis, name, sum(interruptions)::bigint as interruptions, sum(incident_squares) as incident_squares
        from named
        group by basis, name
    ),

    totals as (
        select
            counts.*,
            whole.gpu_hours,
            whole.dispersion,
            counts.interruptions / whole.interruptions as share,
            sum(counts.interruptions) over (
                partition by counts.basis order by counts.interruptions desc, name
            ) / whole.interruptions as cumulative_share
        from counts
        inner join reliability(from_day, to_day, only_cluster, only_platform := only_platform) as whole
            on whole.basis is not distinct from counts.basis
    )

    {{ with_rates('totals', 'poisson_limits', 'basis, name, gpu_hours, interruptions, share, cumulative_share') }}
    order by basis, interruptions desc, name
{% endmacro %}
