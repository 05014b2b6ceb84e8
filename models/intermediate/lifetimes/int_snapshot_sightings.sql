-- One row per node and moment at which a snapshot listed its GPUs.
-- A log names a GPU only as it fails, so its sightings are no sample and date no swap.
{{ config(materialized='ephemeral') }}

select distinct {{ named_cluster('sightings') }} as cluster, names.node, sightings.observed_at
from {{ ref('stg_raw_gpu_sightings') }} as sightings
{{ join_node_names('sightings') }}
where sightings.source_id not in (select source_id from {{ ref('int_log_files') }})
