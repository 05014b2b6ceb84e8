{# One row: the variance of the count of incidents over its mean, for the period and for a week. #}
{% macro stored_burstiness() %}
    with clusters as ({{ clusters_in_period() }}),

    counts as (
        select period_dispersion as dispersion, week_dispersion, sum(incidents) as incidents, count(*) as days
        from mart_incidents_daily as days
        {{ within_period('days', 'day') }}
        group by days.cluster, period_dispersion, week_dispersion
    )

    select
        coalesce({{ pooled_dispersion('incidents') }}, {{ var('burst_factor') }})::double as dispersion,
        coalesce(sum(counts.incidents * week_dispersion) / nullif(sum(counts.incidents), 0), {{ var('burst_factor') }})::double
            as week_dispersion,
        coalesce(sum(incidents), 0)::bigint as incidents,
        coalesce(max(days), 0) as days
    from counts
{% endmacro %}

{# One row: the 95% limits that `status` would give a count of so many incidents in the period. #}
{% macro stored_count_limits() %}
    select fewest_events as fewest, most_events as most
    from ({{ with_limits(
        '(select observed::double as events, dispersion from burstiness(from_day, to_day, only_cluster))',
        'poisson_limits', 'events', 'dispersion'
    ) }})
{% endmacro %}
