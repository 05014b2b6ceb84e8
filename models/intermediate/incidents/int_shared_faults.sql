-- One row per event that no single node is to blame for: a fault of something larger, or one of
-- many that came together.
{% set fewest = var('shared_fault_nodes') %}
{% set together_us = (var('fault_episode_minutes') * 60e6) | int %}

with events as (
    -- A job that stopped on no known node counts as one.
    select *, coalesce(node, event_id) as unit, {{ epoch_microseconds('started_at') }} as at_us
    from {{ ref('int_event_nodes') }}
),

racks as (
    select cluster, coalesce(rack, domain) as rack, count(*) as nodes
    from {{ ref('int_nodes') }}
    where coalesce(gpus, 1) > 0
    group by cluster, coalesce(rack, domain)
),

-- Faults on a tenth of a cluster count as shared, whatever failed. A small cluster needs most of its nodes.
clusters as (
    select
        cluster,
        least(greatest({{ 2 * fewest }}, 0.1 * sum(nodes)), greatest({{ fewest }}, 0.75 * sum(nodes))) as needed
    from racks
    group by cluster
),

-- Many faults come at once by chance in a large fleet, and in a sheet that gives only the day.
usual as (
    select cluster, median(units) as units
    from (
        select cluster, count(distinct unit) as units from events group by cluster, floor(at_us / {{ together_us }})
    ) as moments
    group by cluster
),

-- Each event, once for every crowd that it could be part of, with the size from which that crowd is no coincidence.
-- Slurm drains a rack's nodes one by one as checks find them, so a rack gets more time.
crowds as (
    select event_id, cluster, unit, at_us, 'class ' || failure_class || ' in rack ' || rack as crowd,
        {{ 3 * together_us }}::bigint as within_us, {{ fewest }} as needed
    from events
    where rack is not null

    union all

    select
        event_id, cluster, unit, at_us, 'rack ' || rack, {{ 3 * together_us }}::bigint, greatest(2, 0.75 * racks.nodes)
    from events
    inner join racks using (cluster, rack)

    union all

    select
        event_id, cluster, unit, at_us, 'class ' || failure_class, {{ together_us }}::bigint,
        least(
            -- A health check that sweeps the fleet finds many bad GPUs and DIMMs at once, and each is its node's own.
            case when failure_class not in ('gpu', 'hbm', 'sdc', 'host_memory') then {{ 2 * fewest }} * usual.units end,
            clusters.needed
        )
    from events
    inner join usual using (cluster)
    left join clusters using (cluster)
),

spaced as (
    select
        *,
        coalesce(at_us - (lag(at_us) over of_unit) > 2 * within_us, true) as joins,
        coalesce((lead(at_us) over of_unit) - at_us > 2 * within_us, true) as leaves
    from crowds
    window of_unit as (partition by cluster, crowd, unit order by at_us, event_id)
),

-- A running count of the distinct nodes nearby. Pairing the events would not do for a whole site's power cut.
steps as (
    select cluster, crowd, at_us - within_us as at_us, 1 as step, null as event_id, null as within_us, null as needed
    from spaced
    where joins
    union all
    select cluster, crowd, at_us, 0, event_id, within_us, needed from spaced
    union all
    select cluster, crowd, at_us + within_us, -1, null, null, null from spaced where leaves
),

crowded as (
    select *
    from (
        select *, sum(step) over (partition by cluster, crowd order by at_us, step desc) as nearby from steps
    ) as counted
    where step = 0 and nearby >= needed
),

-- Each reaches to the next of its crowd, so that the crowd stays one incident.
linked as (
    select
        event_id, within_us, at_us, lead(at_us) over (partition by cluster, crowd order by at_us, event_id) as next_us
    from crowded
),

reaches as (
    select event_id, max(case when next_us - at_us <= within_us then next_us end) as next_us
    from linked
    group by event_id
)

select
    events.event_id,
    events.cluster,
    events.component,
    events.started_at,
    {{ from_epoch_microseconds(
        'greatest(reaches.next_us, ' ~ epoch_microseconds('events.started_at') ~ ' + ' ~ together_us ~ ')'
    ) }} as ended_at
from {{ ref('int_events') }} as events
left join reaches on reaches.event_id = events.event_id
where events.component != 'node' or reaches.event_id is not null
