-- One row per line of a table of repairs.
select
    cluster,
    node,
    lower(part) as part,
    repaired_at,
    serial_out,
    serial_in,
    reason,
    validated_at,
    released_at,
    supplier,
    rma,
    outcome,
    source_id,
    source_line
from {{ source('raw', 'repairs') }}
