-- One row per failure class.
{{ config(materialized='view') }}

select * from {{ ref('int_failure_classes') }}
