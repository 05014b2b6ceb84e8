-- One row per block or switch and member of it, from the newest file that has its topology.
{{ config(materialized='view') }}

select * from {{ ref('int_topology') }}
