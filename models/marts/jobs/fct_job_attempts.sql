-- One row per attempt.
{{ config(materialized='view') }}

select * from {{ ref('int_job_attempts') }}
