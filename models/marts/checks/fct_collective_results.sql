-- One row per run of nccl-tests and line of results.
{{ config(materialized='view') }}

select * from {{ ref('int_collective_results') }}
