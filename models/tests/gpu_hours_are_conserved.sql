-- Cutting attempts into nodes and days neither loses nor adds a GPU-hour.
with ledger as (
    select cluster, gpu_hours * (1 - standby_gpus / nullif(gpus, 0)) as gpu_hours from {{ ref('fct_job_attempts') }}
    union all
    select cluster, -gpu_hours - left_out_gpu_hours from {{ ref('mart_reliability_weekly') }} where basis = 'allocated'
)

select cluster, sum(gpu_hours) as difference
from ledger
group by cluster
having abs(sum(gpu_hours)) > 1e-9 * sum(abs(gpu_hours))
