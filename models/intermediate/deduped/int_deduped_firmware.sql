-- One row per node, component and moment at which its version is known.
{{ config(meta={
    'partitioned_by': 'true',
    'partition_inputs': {
        'firmware': 'true',
        'int_deduped_sightings': 'true',
        'stg_raw_sources': {'through': 'firmware', 'column': 'source_id'},
        'int_node_names': {'through': 'firmware', 'column': 'stated_node', 'other_column': 'node'},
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
        firmware.is_observed,
        firmware.is_partial,
        sources.exported_at,
        firmware.source_id,
        firmware.source_line
    from {{ ref('stg_raw_firmware') }} as firmware
    inner join {{ ref('stg_raw_sources') }} as sources using (source_id)
    {{ join_node_names('firmware') }}

    union all

    select distinct cluster, node, 'driver', driver_version, observed_at, null::timestamp, true, false,
        null::timestamp, null::string, null::bigint
    from {{ ref('int_deduped_sightings') }}
    where driver_version is not null
)

select cluster, node, component, version, known_at, started_at, is_observed, is_partial
from known
qualify row_number() over (
    partition by cluster, node, component, known_at
    order by is_observed, is_partial, {{ newest_first('known') }}, version
) = 1
