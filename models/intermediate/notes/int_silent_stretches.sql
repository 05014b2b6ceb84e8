-- One row per stretch of a cluster's window with no job, or no fault, where some were to be
-- expected. It may be a missing export or a mistyped date, and either would flatter the MTBI.
with clusters as (
    select * from {{ ref('dim_clusters') }} where basis is not null
),

active_days as (
    select cluster, 'job' as kind, day
    from {{ ref('int_exposure_daily') }}
    where basis = 'allocated' and gpu_hours > 0
    union
    select cluster, 'fault', started_at::date from {{ ref('int_recorded_faults') }}
    union
    select cluster, 'fault', occurred_at::date from {{ ref('stg_interruptions') }}
),

marks as (
    select cluster, kind, day
    from active_days
    inner join clusters using (cluster)
    where day >= observed_from and day < observed_to
    union
    select cluster, kind, {{ add_days('observed_from', -1) }} from active_days inner join clusters using (cluster)
    union
    select cluster, kind, observed_to from active_days inner join clusters using (cluster)
),

gaps as (
    select
        cluster,
        kind,
        {{ add_days('day', 1) }} as silent_from,
        lead(day) over (partition by cluster, kind order by day) as silent_to,
        count(*) over (partition by cluster, kind) - 2 as days_active
    from marks
),

measured as (
    select
        gaps.*,
        {{ days_between('silent_from', 'silent_to') }} as days,
        {{ days_between('observed_from', 'observed_to') }} as days_observed
    from gaps
    inner join clusters using (cluster)
)

select cluster, kind, silent_from, silent_to, days
from measured
where days >= {{ var('silent_days') }}
    -- At the pace of the other days, ten or more of these would have had a record.
    and (days_active = 0 or days * days_active >= 10 * (days_observed - days))
