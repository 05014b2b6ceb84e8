-- One row per run and day in the goodput ledger, with the pool that it is summed in.
{{ config(meta={
    'partitioned_by': 'run_id',
    'partition_inputs': {'int_goodput': 'run_id', 'int_runs': 'run_id'},
}) }}

with run_days as (
    select
        run_id, day, min(bucket) as first_bucket, min(cluster || method) as first_kind,
        max(cluster || method) as last_kind,
        count(gpu_hours) = count(*) as has_size, bool_and(method = 'measured') as is_measured
    from {{ ref('int_goodput') }}
    group by run_id, day
)

select
    run_id, day, first_bucket, team, workload, target_goodput,
    -- Only estimates need it, and a run that grows would otherwise change all its days.
    case when not is_measured then held_gpu_hours end as held_gpu_hours,
    lag(day) over (partition by run_id order by day) as previous_day,
    -- A run that a filter or a dimension could split keeps its id, and so is counted by that.
    min(first_kind) over of_run = max(last_kind) over of_run and bool_and(has_size) over of_run as is_pooled
from run_days
inner join {{ ref('int_runs') }} using (run_id)
window of_run as (partition by run_id)
