-- One row per outage: a node's faults and planned work that overlap or touch, merged.
{{ config(materialized='view') }}

select * from {{ ref('int_node_outages') }}
