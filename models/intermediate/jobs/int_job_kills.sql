-- One row per job and failed node that slurmctld.log blames for stopping or shrinking it.
{{ config(meta={'published_as': 'fct_job_kills'}) }}

with logged as (
    select
        {{ named_cluster('kills') }} as cluster,
        kills.job_id,
        kills.raw_job_id,
        names.node,
        kills.occurred_at,
        kills.action,
        kills.source_id,
        kills.source_line
    from {{ ref('stg_raw_slurm_job_kills') }} as kills
    {{ join_node_names('kills') }}
)

select cluster, job_id, raw_job_id, node, occurred_at, action, source_id, source_line
from logged
qualify row_number() over (partition by cluster, job_id, node, occurred_at order by action, source_id, source_line) = 1
