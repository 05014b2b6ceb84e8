-- One row per unplanned outage, with whether it was a new fault of the node's own.
{{ config(materialized='view') }}

select * from {{ ref('int_node_failures') }}
