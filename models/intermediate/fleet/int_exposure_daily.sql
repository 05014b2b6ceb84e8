-- One row per cluster and observed day, also for days on which nothing ran.
{% set hours = hours_within('spans', 'days.day::timestamp', add_days('days.day', 1) ~ '::timestamp') %}

with days as (
    select cluster, {{ each_day('observed_from', add_days('observed_to', -1)) }} as day
    from {{ ref('int_clusters') }}
    where observed_from < observed_to
),

-- Nodes that share a span are summed before it is cut into days.
pooled as (
    select cluster, kind, is_watched, is_counted, started_at, ended_at, sum(gpus) as gpus
    from {{ ref('int_exposure') }}
    group by cluster, kind, is_watched, is_counted, started_at, ended_at
),

spans as (
    select *, {{ each_day('started_at::date', add_days(day_ceiling('ended_at'), -1)) }} as day
    from pooled
)

select
    days.cluster,
    days.day,
    clusters.basis,
    {{ exposure_sums(hours) }},
    {{ watch_sums(hours) }},
    case when clusters.has_availability then {{ in_service_hours(hours, 'true') }} end as all_in_service_gpu_hours
from days
inner join {{ ref('int_clusters') }} as clusters on clusters.cluster = days.cluster
left join spans on spans.cluster = days.cluster and spans.day = days.day
group by days.cluster, days.day, clusters.basis, clusters.has_availability
