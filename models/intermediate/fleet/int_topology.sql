-- One row per block or switch and member of it, from the newest file that has its topology.
{{ config(meta={'published_as': 'dim_topology'}) }}

with listed as (
    select
        -- Switches name no cluster, so they take that of the file's nodes.
        coalesce(layout.cluster, min(nullif(names.cluster, 'default')) over (partition by source_id), 'default')
            as cluster,
        layout.topology,
        layout.kind,
        layout.name,
        layout.position,
        layout.block_sizes,
        names.node,
        layout.child_switch,
        sources.exported_at,
        source_id,
        layout.source_line
    from {{ ref('stg_raw_slurm_topology') }} as layout
    inner join {{ ref('stg_raw_sources') }} as sources using (source_id)
    {{ join_node_names('layout') }}
),

newest as (
    select *
    from listed
    qualify dense_rank() over (partition by cluster, topology, kind order by exported_at desc, source_id) = 1
)

select distinct
    cluster, topology, kind, name, position, block_sizes, node, child_switch, exported_at as observed_at,
    source_id, source_line
from newest
