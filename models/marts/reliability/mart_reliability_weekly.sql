-- One row per cluster and ISO week with an observed day.
with totals as (
    select
        cluster, {{ week_of('day') }} as week, basis, count(*) as days, max(dispersion) as dispersion,
        {{ reliability_sums() }}
    from {{ ref('mart_reliability_daily') }}
    group by cluster, {{ week_of('day') }}, basis
)

{{ with_verdict('totals', ref('poisson_limits'), 'cluster, week, days, basis') }}
