-- One row per span of time in which a node's GPUs were installed, down, allocated or on standby,
-- within its cluster's observed window, cut where a blind spot begins or ends.
{{ config(materialized='view') }}

select * from {{ ref('int_exposure') }}
