-- One row per cluster with a job that held a GPU, and when the first began.
select cluster, min(started_at) as first_gpu_at
from {{ ref('int_deduped_jobs') }}
where gpus > 0
group by cluster
