-- One row per line of catalogues/platforms.csv.
select
    platform,
    domain_gpus,
    tray_gpus,
    slice_gpus,
    racks_per_domain,
    description,
    cooling
from {{ source('raw', 'platform_catalogue') }}
