-- One row per GPU or host's memory, node, signal, source and day.
{{ config(materialized='view') }}

select * from {{ ref('int_memory_signals') }}
