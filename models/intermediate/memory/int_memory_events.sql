-- One row per log line, BMC entry or fault that is about memory and has a time.
{{ config(materialized='ephemeral') }}

with bmc as (
    select *, lower(coalesce(message_id, '') || ' ' || coalesce(message, '') || ' ' || coalesce(component, '')) as words
    from {{ ref('int_deduped_bmc_events') }}
    where category = 'other' and not is_recovery and occurred_at is not null
),

logged_gpus as (
    select fault_id, pci_address, min(gpu_uuid) as gpu_uuid
    from {{ ref('int_placed_gpu_errors') }}
    where fault_id is not null and not is_victim
    group by fault_id, pci_address
)

select
    cluster, node, 'gpu' as memory, pci_address as gpu, gpu_uuid, 'log' as source, occurred_at,
    case code
        when 92 then 'correctable' when 63 then 'remapped' when 64 then 'remap_failure_logged' else 'uncorrectable'
    end as signal,
    repeats as amount, null as fault_id
from {{ ref('int_placed_gpu_errors') }}
-- Xid 94 is left out: a failed NVLink raises it too.
where kind = 'xid' and code in (48, 63, 64, 92, 95, 140) and not coalesce(is_injected, false)
    and occurred_at is not null

union all

select
    cluster, node, 'host', null, null, 'bmc', occurred_at,
    case when regexp_extract(words, '(un|non)[- ]?correct', 0) != '' then 'uncorrectable' else 'correctable' end,
    1, null
from bmc
where regexp_extract(words, 'correct(able|ed)', 0) != ''
    and regexp_extract(words, 'dimm|ddr|memory', 0) != ''
    and regexp_extract(words, 'gpu|hbm|pcie', 0) = ''

union all

select
    faults.cluster, faults.node,
    case failure_class when 'hbm' then 'gpu' else 'host' end,
    case when failure_class = 'hbm' then coalesce(faults.pci_address, faults.gpu) end,
    case when failure_class = 'hbm' then coalesce(
        min(logged_gpus.gpu_uuid),
        min(stays.gpu_uuid),
        case when lower(faults.gpu) like 'gpu-________-%' then 'GPU-' || substring(lower(faults.gpu), 5) end
    ) end,
    'fault', started_at, 'uncorrectable', 1, faults.fault_id
from {{ ref('int_recorded_faults') }} as faults
left join logged_gpus on logged_gpus.fault_id = faults.fault_id and logged_gpus.pci_address = faults.pci_address
left join {{ ref('int_gpus') }} as stays
    on stays.cluster = faults.cluster and stays.node = faults.node and faults.gpu in (stays.gpu, stays.pci_address)
    and (stays.is_first_in_slot or started_at >= stays.valid_from) and coalesce(started_at < stays.valid_to, true)
where failure_class in ('hbm', 'host_memory') and is_job_killing and faults.node is not null
group by faults.fault_id, faults.cluster, faults.node, failure_class, faults.pci_address, faults.gpu, started_at
