-- One row per record of what a job trained.
select
    cluster,
    job_id,
    valid_from,
    model,
    software,
    precision,
    platform,
    parameters,
    flops_per_token,
    global_batch,
    sequence_length,
    recorded_by,
    nodes,
    timed_s,
    status,
    gpus_assumption,
    platform_assumption,
    source_id,
    source_line
from {{ source('raw', 'training_setups') }}
