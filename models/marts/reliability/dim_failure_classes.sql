-- One row per failure class. The workspace's catalogue adds classes and changes owners.
select failure_class, coalesce(added.owner, built_in.owner) as owner
from {{ ref('failure_classes') }} as built_in
full join {{ source('raw', 'class_catalogue') }} as added using (failure_class)
