-- One row per run, day and bucket; two where its attempts that day differ in cluster or method.
{{ config(meta={
    'published_as': 'fct_goodput',
    'partitioned_by': 'run_id',
    'partition_inputs': {'int_attempt_goodput': 'run_id'},
}) }}

select
    cluster,
    run_id,
    day,
    bucket,
    sum(gpu_hours) as gpu_hours,
    sum(hours) as hours,
    method,
    {{- summed_share_bounds('coalesce(gpu_hours, hours)') }}
from {{ ref('int_attempt_goodput') }}
group by cluster, run_id, day, bucket, method
