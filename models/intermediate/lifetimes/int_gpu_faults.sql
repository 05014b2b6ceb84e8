-- One row per fault of a GPU, with its slot. Those that name none share one: the rate is the same.
{{ config(materialized='ephemeral') }}

with addresses as (
    select cluster, node, pci_address, max(gpu) as gpu from {{ ref('int_gpus') }} group by 1, 2, 3
),

identities as (
    select cluster, node, lower(gpu_uuid) as gpu_uuid, max(gpu) as gpu from {{ ref('int_gpus') }} group by 1, 2, 3
)

select
    faults.cluster, faults.node, faults.fault_id, faults.started_at, faults.pci_address,
    coalesce(addresses.gpu, identities.gpu, faults.gpu, faults.pci_address, 'unnamed') as slot
from {{ ref('int_recorded_faults') }} as faults
left join addresses
    on addresses.cluster = faults.cluster and addresses.node = faults.node
    and addresses.pci_address = faults.pci_address
left join identities
    on identities.cluster = faults.cluster and identities.node = faults.node and identities.gpu_uuid = lower(faults.gpu)
where faults.node is not null and (
    faults.failure_class in ('gpu', 'hbm', 'sdc')
    or (faults.failure_class = 'nvlink' and coalesce(faults.gpu, faults.pci_address) is not null)
)
