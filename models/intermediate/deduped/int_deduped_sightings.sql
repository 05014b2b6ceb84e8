-- One row per distinct sighting of a GPU.
select distinct
    {{ named_cluster('sightings') }} as cluster,
    names.node,
    sightings.observed_at,
    sightings.pci_address,
    sightings.gpu,
    sightings.gpu_uuid,
    sightings.serial,
    sightings.model,
    sightings.part_number,
    sightings.driver_version
from {{ ref('stg_raw_gpu_sightings') }} as sightings
{{ join_node_names('sightings') }}
