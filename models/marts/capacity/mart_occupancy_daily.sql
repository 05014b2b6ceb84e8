-- One row per cluster with job records and observed day.
{% set days = each_day('started_at::date', add_days(day_ceiling('ended_at'), -1)) %}
{% set hours = hours_within('spans', 'day::timestamp', add_days('day', 1) ~ '::timestamp') %}

with standby as (
    select cluster, day, sum(gpus * {{ hours }}) as gpu_hours
    from (select *, {{ days }} as day from {{ ref('fct_exposure') }} where kind = 'standby') as spans
    group by cluster, day
),

totals as (
    select
        cluster,
        day,
        exposure.all_in_service_gpu_hours as in_service_gpu_hours,
        exposure.gpu_hours + exposure.left_out_gpu_hours as allocated_gpu_hours,
        coalesce(standby.gpu_hours, 0) as standby_gpu_hours,
        case when exposure.in_service_gpu_hours is not null then coalesce(out_of_service_gpu_hours, 0) end
            as out_of_service_gpu_hours,
        case when is_placed then stranded_gpu_hours end as stranded_gpu_hours,
        case when is_placed then sliced_gpu_hours end as sliced_gpu_hours
    from {{ ref('int_exposure_daily') }} as exposure
    left join standby using (cluster, day)
    left join {{ ref('int_domain_days') }} using (cluster, day)
    where exposure.basis = 'allocated'
)

select cluster, day, {{ occupancy_columns() }}
from totals
