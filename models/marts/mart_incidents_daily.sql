-- One row per cluster and observed day.
with counts as (
    select cluster, interrupted_at::date as day, count(*) as incidents
    from {{ ref('fct_incidents') }}
    where interruptions > 0
    group by cluster, interrupted_at::date
),

days as (
    select cluster, day, basis, gpu_hours, coalesce(incidents, 0) as incidents
    from {{ ref('int_exposure_daily') }}
    left join counts using (cluster, day)
),

-- Against the same day a week before, so that neither a trend nor a quiet weekend reads as a burst.
pairs as (
    select
        days.*,
        days.incidents + earlier.incidents as both_incidents,
        days.gpu_hours / nullif(days.gpu_hours + earlier.gpu_hours, 0) as share
    from days
    left join days as earlier on earlier.cluster = days.cluster and earlier.day = {{ add_days('days.day', -7) }}
)

select
    cluster,
    day,
    basis,
    gpu_hours,
    incidents,
    pow(incidents - both_incidents * share, 2)::double as squared_deviation,
    (both_incidents * share * (1 - share))::double as poisson_variance
from pairs
