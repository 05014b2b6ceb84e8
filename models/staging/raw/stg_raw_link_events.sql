-- One row per log line about a network link.
select
    cluster,
    node,
    occurred_at,
    link,
    event,
    tier,
    building,
    repeats,
    source_id,
    source_line
from {{ source('raw', 'link_events') }}
