-- One row per training event in a file.
select
    cluster,
    job_id,
    event,
    started_at,
    ended_at,
    step,
    steps,
    replicas,
    tokens,
    tflops_per_gpu,
    is_blocking,
    succeeded,
    recorded_by,
    step_s,
    gpus,
    checkpoint_dir,
    timeout_s,
    coalesce(is_time_inferred, false) as is_time_inferred,
    detail,
    source_id,
    source_line
from {{ source('raw', 'training_events') }}
