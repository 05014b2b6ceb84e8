-- One row per result of a diagnostic tool.
select
    cluster,
    node,
    started_at,
    category,
    test,
    gpu,
    status,
    failure_kind,
    error_codes,
    message,
    source_id,
    source_line
from {{ source('raw', 'diagnostics') }}
