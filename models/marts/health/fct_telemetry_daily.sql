-- One row per series and day.
{{ config(materialized='view') }}

select * from {{ ref('int_telemetry_daily') }}
