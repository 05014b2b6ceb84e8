-- One row per part with a serial and stay in a node, within the span of the repair records.
-- A part that is first named as it comes out is left out, since its peers that lasted are unknown.
{{ config(materialized='ephemeral') }}

with repairs as (
    select * from {{ ref('int_repairs') }} where serial_out is distinct from serial_in
),

windows as (
    select
        cluster,
        min(least(repaired_at::date, sources.start_date))::timestamp as from_at,
        max(greatest({{ add_days('repaired_at::date', 1) }}::timestamp, sources.as_of)) as to_at
    from {{ ref('int_repairs') }}
    inner join {{ ref('stg_raw_sources') }} as sources using (source_id)
    group by cluster
),

fitted as (
    select
        cluster, node, serial_in as serial, serial_out as replaced, part, supplier, repaired_at as fitted_at,
        repaired_at as born_at
    from repairs
    where serial_in is not null
    union all
    -- Watched from its first snapshot only: one that failed before then would not have been seen.
    select
        cluster, node, serial, null, 'gpu', null, min(snapshots.observed_at),
        case when bool_and(is_first_in_slot) then min(in_service_from) else min(valid_from) end
    from {{ ref('int_gpus') }} as stays
    inner join {{ ref('int_snapshot_sightings') }} as snapshots using (cluster, node)
    left join {{ ref('int_nodes') }} using (cluster, node)
    where serial is not null and snapshots.observed_at between valid_from and last_seen_at and not exists (
        select 1
        from repairs
        where repairs.cluster = stays.cluster and repairs.node = stays.node and repairs.serial_in = stays.serial
    )
    group by cluster, node, serial
),

gone as (
    select cluster, node, serial, max(valid_to) as gone_at
    from {{ ref('int_gpus') }}
    group by cluster, node, serial
    having count(valid_to) = count(*)
),

stays as (
    select
        cluster, node, serial, replaced, part, supplier, fitted_at,
        first_value(born_at) over of_part as born_at,
        lead(fitted_at) over of_part as refitted_at
    from fitted
    window of_part as (partition by cluster, part, serial order by fitted_at, node)
),

ended as (
    select
        stays.*,
        greatest(stays.fitted_at, windows.from_at) as started_at,
        least(
            coalesce(removals.repaired_at, case when gone.gone_at > stays.fitted_at then gone.gone_at end),
            stays.refitted_at,
            windows.to_at,
            case when removals.repaired_at is null then nodes.in_service_to end
        ) as ended_at,
        removals.repaired_at is not null and not coalesce(removals.planned, false) as failed
    from stays
    inner join windows on windows.cluster = stays.cluster
    left join {{ ref('int_nodes') }} as nodes on nodes.cluster = stays.cluster and nodes.node = stays.node
    left join gone on gone.cluster = stays.cluster and gone.node = stays.node and gone.serial = stays.serial
    left join repairs as removals
        on removals.cluster = stays.cluster and removals.node = stays.node and removals.serial_out = stays.serial
        and removals.repaired_at >= stays.fitted_at and coalesce(removals.repaired_at <= stays.refitted_at, true)
        -- In and out on one day is dead on arrival, unless two parts only changed places.
        and (removals.repaired_at > stays.fitted_at or removals.serial_in is distinct from stays.replaced)
    qualify row_number() over (
        partition by stays.cluster, stays.node, stays.part, stays.serial, stays.fitted_at
        order by removals.repaired_at, removals.repair_id
    ) = 1
)

select cluster, node, part || ' ' || serial as unit, part, supplier, born_at, started_at, ended_at, failed
from ended
where started_at < ended_at or (failed and started_at = ended_at)
