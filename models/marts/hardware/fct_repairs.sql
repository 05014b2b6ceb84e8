-- One row per repair of one part on one node.
{{ config(materialized='view') }}

select * from {{ ref('int_repairs') }}
