-- One row per fact that a file states about a node.
select
    cluster,
    node,
    observed_at,
    attribute,
    value,
    coalesce(is_observed, false) as is_observed,
    source_id,
    source_line
from {{ source('raw', 'node_facts') }}
