-- One row per flap of a backend link, with the place whose jobs it could have stopped.
{{ config(materialized='ephemeral') }}

-- A link between switches has no node to take its cluster from.
with sole_cluster as (
    select case when count(*) = 1 then min(cluster) end as cluster from {{ ref('int_clusters') }}
),

repeats as (
    select
        *,
        {{ seconds_between('lag(occurred_at) over of_link', 'occurred_at') }} as since_s,
        lag(recovered_at) over of_link > occurred_at as was_down,
        lag(source_id) over of_link != source_id as is_from_another_file
    from {{ ref('int_link_flaps') }}
    window of_link as (partition by cluster, node, link order by occurred_at)
),

-- A driver and a daemon both log one loss, and so can a host and its switch, each by its own clock.
distinct_flaps as (
    select *
    from repeats
    where case
        when was_down then since_s > {{ var('related_error_seconds') }}
        when was_down is null or is_from_another_file then coalesce(since_s > {{ var('log_skew_seconds') }}, true)
        else true
    end
),

-- A host and its switch have different names for one link. Only the switch's export states a tier.
seen_by_the_host as (
    select distinct switch_end.cluster, switch_end.node, switch_end.link, switch_end.occurred_at
    from distinct_flaps as switch_end
    inner join distinct_flaps as host_end on host_end.cluster = switch_end.cluster and host_end.node = switch_end.node
    where switch_end.tier is not null and host_end.tier is null and host_end.source_id != switch_end.source_id
        and abs({{ seconds_between('switch_end.occurred_at', 'host_end.occurred_at') }})
            <= {{ var('log_skew_seconds') }}
),

buildings as (
    select cluster, lower(building) as known_as, min(building) as building
    from {{ ref('int_nodes') }}
    where building is not null
    group by cluster, lower(building)
),

placed_clusters as (
    select distinct cluster from {{ ref('int_job_nodes') }}
),

named as (
    select
        {{ stable_id(['flaps.cluster', 'flaps.node', 'flaps.link'], 'flaps.occurred_at') }} as flap_id,
        case
            when flaps.cluster = 'default' then coalesce(sole_cluster.cluster, 'default')
            else flaps.cluster
        end as cluster,
        flaps.node, flaps.link, flaps.tier, flaps.building, flaps.occurred_at, flaps.recovered_at, flaps.losses,
        flaps.source_id, flaps.source_line
    from distinct_flaps as flaps
    cross join sole_cluster
    left join seen_by_the_host as seen on seen.cluster = flaps.cluster and seen.node = flaps.node
        and seen.link = flaps.link and seen.occurred_at = flaps.occurred_at
    where seen.link is null
),

-- No record says which jobs' traffic crosses a link between switches, so any job nearby may have.
flaps as (
    select
        named.flap_id, named.cluster, named.node, named.link, named.occurred_at, named.recovered_at, named.losses,
        named.source_id, named.source_line, nodes.platform,
        coalesce(named.tier, case when nodes.node is not null then 'host' end) as tier,
        coalesce(buildings.building, named.building, nodes.building) as building,
        case
            when placed_clusters.cluster is null then 'cluster'
            when nodes.node is not null then 'node'
            when buildings.building is not null then 'building'
            else 'cluster'
        end as reach,
        {{ week_of('named.occurred_at') }} as week
    from named
    left join {{ ref('int_nodes') }} as nodes on nodes.cluster = named.cluster and nodes.node = named.node
    left join buildings on buildings.cluster = named.cluster and buildings.known_as = lower(named.building)
    left join placed_clusters on placed_clusters.cluster = named.cluster
)

select *, case reach when 'node' then node when 'building' then building else '' end as place from flaps
