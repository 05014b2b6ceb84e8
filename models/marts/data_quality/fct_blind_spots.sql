-- One row per GPU node and stretch of whole days in which nothing would have recorded a fault of
-- it.
{{ config(materialized='view') }}

select * from {{ ref('int_blind_spots') }}
