-- One row per failure class. The workspace's catalogue adds classes and changes owners.
{{ config(meta={'published_as': 'dim_failure_classes'}) }}

select failure_class, coalesce(added.owner, built_in.owner) as owner
from {{ ref('failure_classes') }} as built_in
full join {{ ref('stg_raw_class_catalogue') }} as added using (failure_class)
