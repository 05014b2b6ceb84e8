-- One row per node, component and moment at which its version is known.
{{ config(meta={
    'partitioned_by': 'true',
    'partition_inputs': {
        'firmware': 'true',
        'stg_gpu_sightings': 'true',
        'stg_sources': {'through': 'firmware', 'column': 'source_id'},
        'stg_node_names': {'through': 'firmware', 'column': 'stated_node', 'other_column': 'node'},
    },
}) }}

with known as (
    select
        {{ named_cluster('firmware') }} as cluster,
        names.node,
        firmware.component,
        firmware.version,
        firmware.installed_at as known_at,
        firmware.started_at,
        coalesce(firmware.is_observed, false) as is_observed,
        coalesce(firmware.is_partial, false) as is_partial,
        sources.exported_at,
        firmware.source_id,
        firmware.source_line
    from {{ source('raw', 'firmware') }} as firmware
    inner join {{ ref('stg_sources') }} as sources using (source_id)
    {{ join_node_names('firmware') }}

    union all

    select distinct cluster, node, 'driver', driver_version, observed_at, null::timestamp, true, false,
        null::timestamp, null::string, null::bigint
    from {{ ref('stg_gpu_sightings') }}
    where driver_version is not null
)

select cluster, node, component, version, known_at, started_at, is_observed, is_partial
from known
qualify row_number() over (
    partition by cluster, node, component, known_at
    order by is_observed, is_partial, {{ newest_first('known') }}, version
) = 1
