-- One row per cluster, with its basis and the window in which an interruption could have been seen.
{{ config(materialized='view') }}

select * from {{ ref('int_clusters') }}
