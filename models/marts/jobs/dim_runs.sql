-- One row per run in the goodput ledger, or beside it.
{{ config(materialized='view') }}

select * from {{ ref('int_runs') }}
