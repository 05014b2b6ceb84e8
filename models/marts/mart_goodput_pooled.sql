-- One row per day, bucket and pool of runs: fct_goodput, summed so that a period's total is quick.
-- Counts of runs add up, since a run is new to a period on the one day whose previous_day is before it.
with run_days as (
    select
        run_id, day, min(bucket) as first_bucket, min(cluster || method) as first_kind, max(cluster || method) as last_kind,
        count(gpu_hours) = count(*) as has_size
    from {{ ref('fct_goodput') }}
    group by run_id, day
),

-- A run that a filter or a dimension could split keeps its id, and so is counted by that.
pools as (
    select
        run_id, day, first_bucket,
        lag(day) over (partition by run_id order by day) as previous_day,
        min(first_kind) over of_run = max(last_kind) over of_run and bool_and(has_size) over of_run as is_pooled
    from run_days
    window of_run as (partition by run_id)
)

select
    ledger.cluster,
    case when not is_pooled then ledger.run_id end as run_id,
    team,
    workload,
    target_goodput,
    method,
    ledger.day,
    previous_day,
    bucket,
    sum(gpu_hours) as gpu_hours,
    sum(hours) as hours,
    count(case when is_pooled and bucket = first_bucket then 1 end) as pooled_runs
from {{ ref('fct_goodput') }} as ledger
inner join pools on pools.run_id = ledger.run_id and pools.day = ledger.day
inner join {{ ref('dim_runs') }} as runs on runs.run_id = ledger.run_id
group by 1, 2, 3, 4, 5, 6, 7, 8, 9
