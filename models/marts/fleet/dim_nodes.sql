-- One row per node, as last described.
{{ config(materialized='view') }}

select * from {{ ref('int_nodes') }}
