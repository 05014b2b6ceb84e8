-- One row per GPU, day and cause of throttling that was looked for.
{{ config(materialized='view') }}

select * from {{ ref('int_throttling_daily') }}
