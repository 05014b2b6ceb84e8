-- One row per GPU and stay in one slot of one node.
{{ config(materialized='view') }}

select * from {{ ref('int_gpus') }}
