-- One row per spelling of a node and raw table that has it.
select
    cluster,
    node,
    mentioned_in
from {{ source('raw', 'node_mentions') }}
