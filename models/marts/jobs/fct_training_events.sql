-- One row per training event.
{{ config(materialized='view') }}

select * from {{ ref('int_training_events') }}
