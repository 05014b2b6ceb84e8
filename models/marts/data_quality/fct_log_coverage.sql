-- One row per node, kind of log, and unbroken stretch in which such logs watched it.
{{ config(materialized='view') }}

select * from {{ ref('int_log_coverage') }}
