-- One row per stretch of a cluster's window with no job, where some were to be expected. It may be a missing export.
with active_days as (
    select cluster, day
    from {{ ref('int_exposure_daily') }}
    where basis = 'allocated' and gpu_hours + left_out_gpu_hours > 0
),

marks as (
    select cluster, day from active_days
    union
    select cluster, {{ add_days('observed_from', -1) }}
    from active_days
    inner join {{ ref('int_clusters') }} using (cluster)
    union
    select cluster, observed_to from active_days inner join {{ ref('int_clusters') }} using (cluster)
),

gaps as (
    select
        cluster,
        {{ add_days('day', 1) }} as from_day,
        lead(day) over (partition by cluster order by day) as to_day,
        (count(*) over (partition by cluster)) - 2 as days_active
    from marks
),

measured as (
    select
        gaps.*,
        {{ days_between('from_day', 'to_day') }} as days,
        {{ days_between('observed_from', 'observed_to') }} as days_observed
    from gaps
    inner join {{ ref('int_clusters') }} using (cluster)
)

select cluster, from_day, to_day
from measured
-- At the pace of the other days, ten or more of these would have had a job.
where days >= {{ var('silent_days') }} and days * days_active >= 10 * (days_observed - days)
