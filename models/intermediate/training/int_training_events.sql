-- One row per training event.
{{ config(meta={'published_as': 'fct_training_events'}) }}

select
    events.cluster,
    events.job_id,
    attempts.attempt_id,
    event,
    events.started_at,
    events.ended_at,
    step,
    steps,
    step_s,
    is_blocking,
    succeeded,
    replicas,
    tokens,
    tflops_per_gpu,
    events.gpus,
    events.checkpoint_dir,
    timeout_s,
    is_time_inferred,
    detail,
    source_id,
    source_line
from {{ ref('int_deduped_training_events') }} as events
left join {{ ref('int_training_attempts') }} as attempts
    on attempts.cluster = events.cluster and attempts.job_id = events.job_id
    and events.placed_at >= attempts.events_from and events.placed_at < attempts.events_until
