-- One row per node that Slurm's records name, with the state in which it was last seen.
{{ config(materialized='view') }}

select * from {{ ref('int_node_states') }}
