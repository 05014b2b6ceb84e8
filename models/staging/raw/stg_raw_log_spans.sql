-- One row per log file and spelling of a node.
{{ config(materialized='ephemeral') }}

select
    cluster,
    node,
    log,
    watched_from,
    watched_to,
    first_line_at,
    last_line_at,
    lines,
    dropped_lines,
    source_id,
    source_line
from {{ source('raw', 'log_spans') }}
