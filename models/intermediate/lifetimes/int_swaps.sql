-- One row per swap of a whole node, of all its GPUs, or of the GPU in one slot.
{{ config(materialized='ephemeral') }}

{% set note = "' ' || " ~ words_of("concat_ws(' ', reason, outcome)") ~ " || ' '" %}

with parts as (
    select
        repair_id, repairs.cluster, repairs.node, {{ words_of('part') }} as part, serial_out,
        repairs.fault_id is null and coalesce(repairs.planned, true) as is_planned,
        -- On a sheet that gives only the day, that day's fault would else be the new part's.
        greatest(repaired_at, failed_at) as repaired_at
    from {{ ref('int_repairs') }} as repairs
    left join {{ ref('int_node_failures') }} as failures on failures.fault_id = repairs.fault_id
    -- With the same serial out and in, or with none and no word of a swap, it may have been a reseat.
    where serial_out is distinct from serial_in or (
        serial_in is null and {{ has_any_word(note, ['swap', 'replace']) }}
        and not {{ has_any_word(note, ['no ', 'not ', 'without ', 'reseat', 'pending', 'await', 'need']) }}
    )
),

repairs as (
    select
        *,
        case
            when part in ('node', 'server', 'tray', 'compute tray') then 'node'
            when part in ('baseboard', 'gpu baseboard', 'gpu tray', 'hgx') then 'gpus'
            when part = 'gpu' then 'gpu'
        end as replaces
    from parts
),

-- Which GPU a repair replaced: the one with its serial, else the last to have failed there.
repaired_slots as (
    select
        repairs.cluster, repairs.node, repairs.repaired_at, repairs.is_planned,
        coalesce(
            stays.gpu, case when faults.pci_address = stays.pci_address then faults.slot end, stays.pci_address,
            faults.slot, 'unnamed'
        ) as slot
    from repairs
    left join {{ ref('int_gpus') }} as stays
        on stays.cluster = repairs.cluster and stays.node = repairs.node and stays.serial = repairs.serial_out
    left join {{ ref('int_gpu_faults') }} as faults
        on faults.cluster = repairs.cluster and faults.node = repairs.node and faults.started_at <= repairs.repaired_at
    where repairs.replaces = 'gpu'
    qualify row_number() over (
        partition by repairs.repair_id, stays.gpu_uuid order by faults.started_at desc nulls last, faults.slot
    ) = 1
),

stays as (
    select
        cluster, node, coalesce(gpu, pci_address) as slot, valid_from, is_first_in_slot,
        lag(last_seen_at) over (partition by cluster, node, coalesce(gpu, pci_address) order by valid_from)
            as earlier_seen_at
    from {{ ref('int_gpus') }}
)

select cluster, node, replaces, null as slot, repaired_at as swapped_at, is_planned from repairs where replaces != 'gpu'
union
select cluster, node, 'gpu', slot, repaired_at, is_planned from repaired_slots
union
-- A snapshot shows a swap late, so a repair since the old GPU was last seen is used in its place.
select cluster, node, 'gpu', slot, valid_from, false
from stays
inner join {{ ref('int_snapshot_sightings') }} as snapshots using (cluster, node)
where snapshots.observed_at = valid_from and not is_first_in_slot and slot is not null and not exists (
    select 1
    from repairs
    where repairs.cluster = stays.cluster and repairs.node = stays.node and repairs.replaces is not null
        and repairs.repaired_at between stays.earlier_seen_at and stays.valid_from
)
