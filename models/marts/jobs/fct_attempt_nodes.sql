-- One row per attempt and node.
{{ config(materialized='view') }}

select * from {{ ref('int_attempt_nodes') }}
