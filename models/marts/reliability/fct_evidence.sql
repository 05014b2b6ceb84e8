-- One row per interruption and record that is evidence for it.
{{ config(materialized='view') }}

select * from {{ ref('int_evidence') }}
