-- One row per firmware record.
{{ config(materialized='ephemeral') }}

select
    cluster,
    node,
    component,
    version,
    installed_at,
    started_at,
    coalesce(is_observed, false) as is_observed,
    coalesce(is_partial, false) as is_partial,
    source_id,
    source_line
from {{ source('raw', 'firmware') }}
