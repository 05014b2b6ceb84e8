-- One row per spelling of a series and span of time in which it means one GPU.
-- A series follows the UUID, so that a new board's counters start from a baseline of their own.
with sightings as (
    select * from {{ ref('int_deduped_sightings') }} where gpu_uuid is not null
),

aliases as (
    select cluster, node, gpu as alias, gpu_uuid, observed_at from sightings where gpu is not null
    union all
    select cluster, node, pci_address, gpu_uuid, observed_at from sightings where pci_address is not null
),

arrivals as (
    select *
    from aliases
    qualify gpu_uuid is distinct from
        lag(gpu_uuid) over (partition by cluster, node, alias order by observed_at, gpu_uuid)
),

-- An index or an address means the GPU last seen there or, before any sighting, the first.
tenures as (
    select
        cluster,
        node,
        alias,
        gpu_uuid,
        case when row_number() over in_turn > 1 then observed_at end as valid_from,
        lead(observed_at) over in_turn as valid_to
    from arrivals
    window in_turn as (partition by cluster, node, alias order by observed_at, gpu_uuid)
),

known_addresses as (
    select distinct cluster, node, pci_address from sightings
),

resolved as (
    select
        spellings.*,
        coalesce(spellings.gpu_uuid, tenures.gpu_uuid) as resolved_uuid,
        coalesce(tenures.valid_from, timestamp '1970-01-01') as valid_from,
        coalesce(tenures.valid_to, timestamp '9999-01-01') as valid_to
    from {{ ref('int_telemetry_spellings') }} as spellings
    left join known_addresses
        on known_addresses.cluster = spellings.cluster
        and known_addresses.node = spellings.node
        and known_addresses.pci_address = spellings.pci_address
    left join tenures
        on tenures.cluster = spellings.cluster
        and tenures.node = spellings.node
        and tenures.alias = case
            when spellings.gpu_uuid is null then coalesce(known_addresses.pci_address, spellings.gpu_index)
        end
),

-- Indexes shift down when a GPU vanishes, so the highest is the one it has with every GPU present.
indexes as (
    select cluster, node, gpu_uuid, max(try_cast(gpu as int))::string as gpu
    from sightings
    group by cluster, node, gpu_uuid
),

named as (
    select
        resolved.*,
        coalesce(
            indexes.gpu,
            case
                when resolved_uuid is null then gpu_index
                else max(gpu_index) over (partition by resolved.cluster, resolved.node, resolved_uuid)
            end,
            resolved_uuid,
            pci_address,
            nullif(stated_gpu, '')
        ) as gpu
    from resolved
    left join indexes
        on indexes.cluster = resolved.cluster
        and indexes.node = resolved.node
        and indexes.gpu_uuid = resolved.resolved_uuid
)

select
    {% for column in telemetry_spelling() %}stated_{{ column }}, {% endfor %}
    spelling_key,
    first_day,
    valid_from,
    valid_to,
    -- Small numbers stand in for text while millions of samples are sorted.
    dense_rank() over (order by cluster, node, gpu, resolved_uuid, link, metric, labels)::int as series_id,
    row_number() over (order by stated_metric, spelling_key, valid_from, valid_to)::int as span_id,
    cluster,
    node,
    gpu,
    resolved_uuid as gpu_uuid,
    link,
    metric,
    labels,
    family,
    kind,
    unit,
    low,
    high,
    sticks_at,
    per_unit,
    is_packed_ber
from named
