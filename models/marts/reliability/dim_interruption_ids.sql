-- One row per id that an interruption has, or would have had while only some of its records were
-- in.
{{ config(materialized='view') }}

select * from {{ ref('int_interruption_ids') }}
