-- One row per member of a block or switch in a topology file.
select
    cluster,
    topology,
    kind,
    name,
    position,
    block_sizes,
    node,
    child_switch,
    source_id,
    source_line
from {{ source('raw', 'slurm_topology') }}
