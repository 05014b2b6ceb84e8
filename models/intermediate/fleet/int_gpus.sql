-- One row per GPU and stay in one slot of one node.
{{ config(meta={'published_as': 'dim_gpus'}) }}

with sightings as (
    select * from {{ ref('int_deduped_sightings') }}
),

moments as (
    select cluster, node, gpu_uuid, observed_at, max(pci_address) as pci_address, max(try_cast(gpu as int)) as gpu
    from sightings
    where gpu_uuid is not null
    group by cluster, node, gpu_uuid, observed_at
),

-- A sighting with no address or index takes the one at which that GPU was last, or else first, seen on the node.
addressed as (
    select
        cluster,
        node,
        gpu_uuid,
        observed_at
        {%- for column in ['pci_address', 'gpu'] %},
        coalesce(
            max_by({{ column }}, case when {{ column }} is not null then observed_at end)
                over (partition by cluster, node, gpu_uuid order by observed_at),
            min_by({{ column }}, case when {{ column }} is not null then observed_at end)
                over (partition by cluster, node, gpu_uuid)
        ) as {{ column }}
        {%- endfor %}
    from moments
),

-- The index is a last resort: indexes shift when a GPU vanishes, which reads as a swap.
slotted as (
    select *, node || ' ' || coalesce(pci_address, gpu::string, gpu_uuid) as slot from addressed
),

neighboured as (
    select
        *,
        lag(gpu_uuid) over in_slot as earlier_gpu,
        lag(slot) over of_gpu as earlier_slot,
        case when lead(gpu_uuid) over in_slot != gpu_uuid then lead(observed_at) over in_slot end as replaced_at,
        case when lead(slot) over of_gpu != slot then lead(observed_at) over of_gpu end as moved_at
    from slotted
    window
        in_slot as (partition by cluster, slot order by observed_at, gpu_uuid),
        of_gpu as (partition by cluster, gpu_uuid order by observed_at, slot)
),

numbered as (
    select
        *,
        sum(case when earlier_gpu = gpu_uuid and earlier_slot = slot then 0 else 1 end)
            over (partition by cluster, gpu_uuid order by observed_at, slot) as stay
    from neighboured
),

stays as (
    select
        cluster,
        node,
        pci_address,
        gpu_uuid,
        -- Indexes only ever shift down, so the highest is the one it has with every GPU present.
        max(gpu)::string as gpu,
        min(observed_at) as valid_from,
        least(min(replaced_at), min(moved_at)) as valid_to,
        max(observed_at) as last_seen_at,
        bool_or(earlier_gpu is null) as is_first_in_slot
    from numbered
    group by cluster, node, pci_address, gpu_uuid, stay
),

described as (
    select cluster, gpu_uuid, max(serial) as serial, max(model) as model
    from sightings
    group by cluster, gpu_uuid
),

-- Some sources give a serial or a model beside the address alone. The earliest of a stay is the surest.
described_by_address as (
    select
        stays.cluster,
        stays.gpu_uuid,
        sightings.serial,
        sightings.model
    from stays
    inner join sightings
        on sightings.cluster = stays.cluster
        and sightings.node = stays.node
        and sightings.pci_address = stays.pci_address
        and sightings.observed_at >= stays.valid_from
        and sightings.observed_at < coalesce(stays.valid_to, timestamp '9999-01-01')
    where sightings.gpu_uuid is null and coalesce(sightings.serial, sightings.model) is not null
    qualify row_number() over (
        partition by stays.cluster, stays.gpu_uuid
        order by sightings.serial is null, sightings.observed_at, sightings.serial, sightings.model nulls last
    ) = 1
)

select
    cluster,
    stays.node,
    stays.pci_address,
    stays.gpu,
    gpu_uuid,
    coalesce(described.serial, described_by_address.serial) as serial,
    coalesce(described.model, described_by_address.model) as model,
    stays.valid_from,
    stays.valid_to,
    stays.last_seen_at,
    stays.is_first_in_slot
from stays
inner join described using (cluster, gpu_uuid)
left join described_by_address using (cluster, gpu_uuid)
-- Two GPUs seen in one slot at one moment: one of them has a stay of no length.
where stays.valid_to is null or stays.valid_to > stays.valid_from
