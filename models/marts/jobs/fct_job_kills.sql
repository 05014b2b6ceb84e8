-- One row per job and failed node that slurmctld.log blames for stopping or shrinking it.
{{ config(materialized='view') }}

select * from {{ ref('int_job_kills') }}
