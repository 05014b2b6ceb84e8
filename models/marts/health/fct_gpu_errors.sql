-- One row per Xid line, SXid headline, or GPU lost with no Xid.
{{ config(materialized='view') }}

select * from {{ ref('int_placed_gpu_errors') }}
