-- One row per node or GPU and stretch at risk. A swap ends one unit and starts another at age zero.
{{ config(materialized='ephemeral') }}

with gpu_faults as (select * from {{ ref('int_gpu_faults') }}),

swaps as (select * from {{ ref('int_swaps') }}),

sizes as (
    select cluster, node, max(gpus) as gpus from {{ ref('int_node_spells') }} group by 1, 2
),

-- Sources may spell one GPU in two ways, but a node never has more slots than GPUs.
slots as (
    select cluster, node, slot, least(row_number() over (partition by cluster, node order by slot), gpus) as place
    from (
        select cluster, node, slot from gpu_faults union select cluster, node, slot from swaps where slot is not null
    ) as named
    inner join sizes using (cluster, node)
),

places as (
    select 'node' as kind, cluster, node, 0 as place, node as name, 0 as named from sizes
    union all
    select 'gpu', cluster, node, place, node || ' gpu ' || min(slot), 0 from slots group by cluster, node, place
    union all
    select 'gpu', cluster, node, 0, node || ' other gpus', coalesce(max(place), 0)
    from sizes left join slots using (cluster, node)
    group by cluster, node
),

changes as (
    select kind, cluster, node, place, null::timestamp as swapped_at, false as is_planned from places
    union all
    select 'gpu', cluster, node, place, swapped_at, is_planned from swaps inner join slots using (cluster, node, slot)
    union all
    select kind, cluster, node, place, swapped_at, is_planned
    from places inner join swaps using (cluster, node)
    where replaces = 'node' or (replaces = 'gpus' and kind = 'gpu')
),

births as (
    select kind, cluster, node, place, swapped_at, bool_and(is_planned) as is_planned
    from changes
    group by kind, cluster, node, place, swapped_at
),

units as (
    select
        *,
        row_number() over in_place as generation,
        lead(swapped_at) over in_place as removed_at,
        max(case when is_planned then swapped_at end) over in_place as renewed_at
    from births
    inner join places using (kind, cluster, node, place)
    window in_place as (partition by kind, cluster, node, place order by swapped_at nulls first)
),

struck as (
    select fault_id, place from gpu_faults inner join slots using (cluster, node, slot)
),

cut as (
    select
        units.kind,
        units.cluster,
        units.name || case when generation > 1 then ' #' || generation::string else '' end as unit,
        units.node,
        case when units.kind = 'gpu' and units.place = 0 then spells.gpus - units.named else 1 end as units,
        greatest(units.swapped_at, spells.born_at) as born_at,
        greatest(units.renewed_at, spells.born_at) as installed_at,
        spells.repeats_until,
        greatest(spells.started_at, units.swapped_at) as started_at,
        least(spells.ended_at, units.removed_at) as ended_at,
        -- A fault at the very moment of a swap is the old unit's.
        case when (units.kind = 'node' or struck.place = units.place)
            and coalesce(spells.ended_at <= units.removed_at, true)
            and coalesce(spells.ended_at > units.swapped_at, true)
            then spells.fault_id end as fault_id
    from units
    inner join {{ ref('int_node_spells') }} as spells on spells.cluster = units.cluster and spells.node = units.node
    left join struck on struck.fault_id = spells.fault_id
)

select * from cut where units > 0 and (started_at < ended_at or fault_id is not null)
