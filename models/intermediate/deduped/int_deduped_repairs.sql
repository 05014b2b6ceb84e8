-- One row per repair, in the furthest state that any file has it.
{{ config(materialized='ephemeral') }}

with listed as (
    select
        {{ named_cluster('repairs') }} as cluster,
        names.node,
        repairs.part,
        repairs.repaired_at,
        repairs.serial_out,
        repairs.serial_in,
        repairs.reason,
        repairs.validated_at,
        repairs.released_at,
        repairs.supplier,
        repairs.rma,
        repairs.outcome,
        source_id,
        repairs.source_line,
        sources.exported_at
    from {{ ref('stg_raw_repairs') }} as repairs
    inner join {{ ref('stg_raw_sources') }} as sources using (source_id)
    {{ join_node_names('repairs') }}
),

-- Serials tell apart two parts swapped at once, but are often filled in later. A row without
-- is replaced by another file's row that has one.
not_superseded as (
    select *
    from listed
    qualify {{ unless_filled_elsewhere('serial_out', 'cluster, node, part, repaired_at') }}
)

select *
from not_superseded
qualify row_number() over (
    partition by cluster, node, part, repaired_at, serial_out
    order by released_at is null, validated_at is null, {{ newest_first('not_superseded') }}
) = 1
