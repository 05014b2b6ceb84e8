-- One row per network link and stretch in which it was up.
-- A link is watched from when it is first seen up: the flap that made it known is no sample.
{{ config(materialized='ephemeral') }}

with events as (
    select {{ named_cluster('events') }} as cluster, names.node, events.link, events.event, events.tier,
        events.building,
        date_trunc('second', events.occurred_at) as occurred_at, sources.as_of,
        source_id in (select source_id from {{ ref('int_log_files') }}) as is_logged
    from {{ ref('stg_raw_link_events') }} as events
    inner join {{ ref('stg_raw_sources') }} as sources using (source_id)
    {{ join_node_names('events') }}
),

seen as (
    select
        cluster, node, link, max(tier) as tier, max(building) as building,
        min(case when event = 'up' then occurred_at end) as first_up_at,
        bool_and(is_logged) as is_logged,
        max(occurred_at) as last_at,
        max(max(greatest({{ add_days('occurred_at::date', 1) }}::timestamp, as_of))) over (partition by cluster)
            as to_at
    from events
    group by cluster, node, link
),

logs as (
    select cluster, node, max(watched_to) as watched_to
    from {{ ref('int_log_coverage') }}
    where log = 'kernel'
    group by 1, 2
),

-- A host's links are watched only until its log ends.
links as (
    select
        cluster, node, link, tier, building, first_up_at,
        case when is_logged then greatest(watched_to, last_at) else to_at end as to_at
    from seen
    left join logs using (cluster, node)
),

stops as (
    select links.*, flaps.occurred_at as ended_at, coalesce(flaps.recovered_at, flaps.occurred_at) as resumed_at,
        flaps.recovered_at is null as stays_down, true as failed
    from links
    inner join {{ ref('int_link_flaps') }} as flaps
        on flaps.cluster = links.cluster and flaps.node is not distinct from links.node and flaps.link = links.link
    union all
    select *, to_at, to_at, false, false from links
),

spells as (
    select
        *,
        coalesce(lag(resumed_at) over of_link, first_up_at) as started_at,
        coalesce(lag(stays_down) over of_link, false) as was_down,
        lag(resumed_at) over of_link is null as is_first
    from stops
    window of_link as (partition by cluster, node, link order by ended_at, failed desc)
)

select cluster, node, coalesce(node || ' ', '') || link as unit, tier, building, started_at, ended_at, failed
from spells
where started_at < ended_at and not was_down
    -- Flaps in quick succession are one failure.
    and (
        is_first or not failed
            or {{ seconds_between('started_at', 'ended_at') }} > 60 * {{ var('fault_episode_minutes') }}
    )
