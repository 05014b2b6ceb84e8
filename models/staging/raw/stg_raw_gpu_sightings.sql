-- One row per sighting of a GPU in a file.
select
    cluster,
    node,
    observed_at,
    pci_address,
    gpu,
    gpu_uuid,
    serial,
    model,
    part_number,
    driver_version,
    source_id,
    source_line
from {{ source('raw', 'gpu_sightings') }}
