-- One row per interruption and record that speaks for it.
{{ config(materialized='view') }}

select * from {{ ref('int_evidence') }}
