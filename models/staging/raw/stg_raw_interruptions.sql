-- One row per entry in a file of the operator's log.
select
    cluster,
    occurred_at,
    cause,
    job_id,
    node,
    recovered_at,
    failure_class as source_class,
    source_id,
    source_line
from {{ source('raw', 'interruptions') }}
