-- One row per ingested file.
{{ config(materialized='table') }}

select *, coalesce(as_of, modified_at) as exported_at
from {{ source('raw', 'sources') }}
