-- One row per line of overrides.csv, with what became of it.
{{ config(materialized='view') }}

select * from {{ ref('int_overrides') }}
