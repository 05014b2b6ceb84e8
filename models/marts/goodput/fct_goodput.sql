-- One row per run, day and bucket; two where its attempts that day differ in cluster or method.
{{ kept_by('run_id', fct_attempt_goodput='run_id') }}

select
    cluster,
    run_id,
    day,
    bucket,
    sum(gpu_hours) as gpu_hours,
    sum(hours) as hours,
    method,
    {{- summed_share_bounds('coalesce(gpu_hours, hours)') }}
from {{ ref('fct_attempt_goodput') }}
group by cluster, run_id, day, bucket, method
