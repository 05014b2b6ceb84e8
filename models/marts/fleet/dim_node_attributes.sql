-- One row per node and attribute, the inventory's extra columns among them.
{{ config(materialized='view') }}

select * from {{ ref('int_node_attributes') }}
