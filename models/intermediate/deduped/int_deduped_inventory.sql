-- One row per node and spell of service.
{{ config(meta={
    'partitioned_by': 'true',
    'partition_inputs': {
        'inventory': 'true',
        'stg_raw_sources': {'through': 'inventory', 'column': 'source_id'},
        'int_node_names': {'through': 'inventory', 'column': 'stated_node', 'other_column': 'node'},
    },
}) }}

with listed as (
    select
        {{ named_cluster('inventory') }} as cluster,
        names.node,
        inventory.gpus,
        inventory.platform,
        inventory.domain,
        inventory.rack,
        inventory.pod,
        inventory.building,
        inventory.manufacturer,
        inventory.attributes,
        inventory.in_service_from,
        inventory.in_service_to,
        inventory.source_id,
        inventory.source_line,
        sources.exported_at
    from {{ ref('stg_raw_inventory') }} as inventory
    inner join {{ ref('stg_raw_sources') }} as sources using (source_id)
    {{ join_node_names('inventory') }}
)

select *
from listed
qualify
    row_number() over (partition by cluster, node, in_service_from order by {{ newest_first('listed') }}) = 1
    -- An undated row is dropped if a newer file dates the node.
    and (
        in_service_from is not null
        or exported_at = max(exported_at) over (partition by cluster, node)
        or count(in_service_from) over (partition by cluster, node) = 0
    )
