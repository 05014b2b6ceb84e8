-- One row per cluster, ISO week, failure class and owner that had an interruption.
with by_class as (
    select
        cluster,
        {{ week_of('day') }} as week,
        failure_class,
        owner,
        sum(interruptions)::bigint as interruptions,
        sum(incident_squares)::bigint as incident_squares
    from {{ ref('mart_attribution_daily') }}
    group by cluster, {{ week_of('day') }}, failure_class, owner
)

{{ attribution('by_class', ref('mart_reliability_weekly'), 'week') }}
