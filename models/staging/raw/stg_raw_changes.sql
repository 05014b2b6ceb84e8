-- One row per change that a file lists.
select
    cluster,
    name,
    started_at,
    nodes,
    md5(nodes) as host_list_key,
    source_id,
    source_line
from {{ source('raw', 'changes') }}
