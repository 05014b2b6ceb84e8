-- One row per result of a check in a file.
select
    cluster,
    nodes,
    md5(nodes) as host_list_key,
    test,
    started_at,
    status,
    level,
    value,
    unit,
    better,
    gpu,
    message,
    source_id,
    source_line
from {{ source('raw', 'validations') }}
