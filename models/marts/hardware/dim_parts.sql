-- One row per replaceable part, by its serial.
with sightings as (
    select cluster, serial, node, observed_at, model, part_number
    from {{ ref('int_deduped_sightings') }}
    where serial is not null
    union all
    -- A GPU that is seen by its UUID alone shows that its board is still there.
    select cluster, serial, node, last_seen_at, model, null
    from {{ ref('dim_gpus') }}
    where serial is not null
),

parts as (
    select
        cluster,
        serial,
        node,
        max(model) over of_part as model,
        max(part_number) over of_part as part_number,
        min(observed_at) over of_part as first_seen_at,
        observed_at as last_seen_at
    from sightings
    window of_part as (partition by cluster, serial)
    qualify row_number() over (partition by cluster, serial order by observed_at desc, node desc) = 1
),

stays as (
    select
        cluster,
        serial,
        count(distinct gpu_uuid) as gpus,
        case when count(valid_to) = count(*) then max(valid_to) end as removed_at
    from {{ ref('dim_gpus') }}
    group by cluster, serial
)

select
    cluster,
    serial,
    'gpu' as part,
    model,
    part_number,
    gpus,
    node,
    first_seen_at,
    last_seen_at,
    case when removed_at >= last_seen_at then removed_at end as removed_at
from parts
left join stays using (cluster, serial)
