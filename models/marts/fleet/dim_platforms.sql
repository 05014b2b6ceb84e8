-- One row per platform.
{{ config(materialized='view') }}

select * from {{ ref('int_platforms') }}
