-- One row per assumption and cluster with estimated attempts, and per assumption and run that
-- calibrates its own.
{{ config(materialized='view') }}

select * from {{ ref('int_goodput_assumptions') }}
