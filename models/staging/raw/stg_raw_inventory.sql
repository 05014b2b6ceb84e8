-- One row per line of an inventory.
{{ config(materialized='ephemeral') }}

select
    cluster,
    node,
    gpus,
    platform,
    domain,
    rack,
    pod,
    building,
    manufacturer,
    in_service_from,
    in_service_to,
    attributes,
    source_id,
    source_line
from {{ source('raw', 'inventory') }}
