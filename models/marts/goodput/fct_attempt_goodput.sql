-- One row per attempt, day, bucket, cause and interruption charged.
{{ config(materialized='view') }}

select * from {{ ref('int_attempt_goodput') }}
