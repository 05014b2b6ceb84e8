{#
    One row: how many times as much as Poisson's the daily counts of incidents vary. The setting burst_factor
    counts as five days that had incidents, so it decides only where the records say little.
#}
{% macro stored_burstiness() %}
    with clusters as ({{ clusters_in_period() }}),

    totals as (
        select
            coalesce(sum(incidents), 0)::bigint as incidents,
            count(distinct day) as days,
            coalesce(sum(squared_deviation) / nullif(sum(poisson_variance), 0), 1) as measured,
            count(*) filter (where poisson_variance > 0) as weight
        from mart_incidents_daily as days
        {{ within_period('days', 'day') }}
    )

    select
        greatest((weight * measured + 5 * {{ var('burst_factor') }}) / (weight + 5), 1)::double as dispersion, incidents, days
    from totals
{% endmacro %}
