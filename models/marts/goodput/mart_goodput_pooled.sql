-- One row per day, bucket and pool of runs: fct_goodput, summed so that a period's total is quick.
-- Counts of runs add up, since a run is new to a period on the one day whose previous_day is before it.
{{ config(meta={
    'partitioned_by': 'day',
    'partition_inputs': {'int_goodput': 'day', 'int_run_days': 'day'},
}) }}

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
    count(case when is_pooled and bucket = first_bucket then 1 end) as pooled_runs,
    {{- summed_share_bounds('coalesce(gpu_hours, hours)') }},
    sum(gpu_hours * held_gpu_hours) / nullif(sum(gpu_hours), 0) as run_gpu_hours
from {{ ref('int_goodput') }} as ledger
inner join {{ ref('int_run_days') }} as pools on pools.run_id = ledger.run_id and pools.day = ledger.day
group by 1, 2, 3, 4, 5, 6, 7, 8, 9
