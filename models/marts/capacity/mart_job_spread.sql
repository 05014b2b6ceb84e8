-- One row per attempt whose nodes all lie in blocks: Slurm's, or NVLink domains of several nodes.
{{ config(meta={
    'partitioned_by': 'attempt_id',
    'partition_inputs': {'int_attempt_places': 'attempt_id', 'int_job_attempts': 'attempt_id'},
}) }}

with spread as (
    select attempt_id, node_count, blocks, ceil(node_count / block_nodes)::bigint as fewest_blocks
    from {{ ref('int_attempt_places') }}
    where nodes_in_blocks = node_count and block_nodes > 1
)

select
    attempt_id,
    cluster,
    job_id,
    attempt,
    started_at,
    gpu_hours,
    spread.node_count,
    blocks,
    fewest_blocks,
    blocks / fewest_blocks as spread
from spread
inner join {{ ref('int_job_attempts') }} using (attempt_id)
