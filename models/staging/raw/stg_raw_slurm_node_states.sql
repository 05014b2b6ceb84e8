-- One row per record of a node's state in a Slurm file.
select
    cluster,
    node,
    origin,
    state,
    condition,
    coalesce(is_dead, false) as is_dead,
    coalesce(in_maintenance, false) as in_maintenance,
    started_at,
    ended_at,
    reason,
    coalesce(reason_is_cut, false) as reason_is_cut,
    set_by,
    observed_from,
    observed_at,
    source_id,
    source_line
from {{ source('raw', 'slurm_node_states') }}
