-- One row per cluster, with what its faults cost and how long its repairs take, by which `actions` prices its advice.
{% set month_hours = 30 * 24 %}
{# A node that is back sooner than this was only rebooted or resumed. #}
{% set shortest_repair_hours = 1 %}

with faults as (
    select * from {{ ref('fct_fault_costs') }} where coalesce(is_hardware, true)
),

usual_faults as (
    select
        cluster,
        avg(case when hours_down is not null then least(hours_down, {{ month_hours }}) end) as fault_hours,
        avg(job_gpu_hours_lost) as fault_job_gpu_hours
    from faults
    group by cluster
),

taken as (
    select cluster, action, {{ seconds_between('started_at', 'ended_at') }} / 3600 as hours
    from {{ ref('fct_actions_taken') }}
    where ended_at is not null
),

-- Work that is known to be a repair says more than an outage that may have been one.
outages as (
    select cluster, total_hours as hours, true as is_repair
    from {{ ref('fct_repair_cycles') }}
    where parts > 0 and not is_open
    union all
    select cluster, hours, true from taken where action in ('return', 'retire', 'drain')
    union all
    select cluster, hours_down, false from faults where is_hardware
),

repairs as (
    select
        cluster,
        coalesce(
            avg(case when is_repair then least(hours, {{ month_hours }}) end), avg(least(hours, {{ month_hours }}))
        ) as repair_hours
    from outages
    where hours >= {{ shortest_repair_hours }}
    group by cluster
),

occupancy as (
    select cluster, sum(allocated_gpu_hours) / nullif(sum(in_service_gpu_hours), 0) as busy_share
    from {{ ref('mart_occupancy_daily') }}
    inner join {{ ref('dim_clusters') }} using (cluster)
    where day >= {{ add_days('observed_to', -30) }} and in_service_gpu_hours is not null
    group by cluster
)

select
    cluster,
    coalesce(least(busy_share, 1), 1)::double as busy_share,
    greatest(coalesce(repair_hours, 24), {{ var('memory_swap_hours') }})::double as repair_hours,
    fault_hours::double as fault_hours,
    fault_job_gpu_hours::double as fault_job_gpu_hours
from {{ ref('dim_clusters') }}
left join usual_faults using (cluster)
left join repairs using (cluster)
left join occupancy using (cluster)
