-- One row per cluster and observed day.
with counted as (
    select *, occurred_at::date as day from {{ ref('fct_interruptions') }} where is_counted
)

select
    cluster, day, basis, gpu_hours, coalesce(incidents, 0) as incidents,
    coalesce(largest_incident, 0) as largest_incident
from {{ ref('int_exposure_daily') }}
left join ({{ incident_counts('counted', 'cluster, day') }}) as counts using (cluster, day)
