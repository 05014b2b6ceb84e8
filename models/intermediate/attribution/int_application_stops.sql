-- One row per stop that an error of the job's own program came just before.
with errors as (
    -- One bad kernel logs a line for each of the GPU's processors.
    select distinct cluster, node, date_trunc('second', occurred_at) as occurred_at
    from {{ ref('int_gpu_errors') }}
    where is_application
)

select distinct stops.stop_id
from errors
inner join {{ ref('int_attempt_nodes') }} as held on held.cluster = errors.cluster and held.node = errors.node
    and errors.occurred_at >= held.held_from
    and errors.occurred_at <= {{ add_seconds('held.held_to', var('related_error_seconds')) }}
inner join {{ ref('int_job_stops') }} as stops on stops.attempt_id = held.attempt_id
    and errors.occurred_at
        between stops.window_from and {{ add_seconds('stops.occurred_at', var('related_error_seconds')) }}
