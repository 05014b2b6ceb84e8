-- One row per file, host list and name in it.
{{ config(materialized='ephemeral') }}

select
    host_list_key,
    node,
    source_id,
    source_line
from {{ source('raw', 'host_lists') }}
