-- One row per flap of a backend link, with the job that stopped after it and the chance that one would have.
{% set after_s = 60 * (var('fault_before_end_minutes') + var('watchdog_timeout_minutes')) %}
{% set before_s = var('related_error_seconds') %}

with clusters as (
    select cluster, basis, observed_from::timestamp as observed_from, observed_to::timestamp as observed_to
    from {{ ref('dim_clusters') }}
),

reaches as (
    select * from {{ ref('int_flap_reaches') }}
),

-- Links go down in every reboot and repair, which is no fault of the network.
excused as (
    select distinct flap_id
    from reaches as flaps
    inner join {{ ref('fct_node_outages') }} as outages on outages.cluster = flaps.cluster and outages.node = flaps.node
    where flaps.occurred_at > {{ add_seconds('outages.started_at', before_s) }}
        and flaps.occurred_at < outages.counted_until
),

-- Those that a flap could explain: of jobs on several nodes, and with no other cause on record.
stops as (
    select found.*
    from (
        select interruption_id as stop_id, cluster, attempt_id, occurred_at, failure_class = 'network' as is_network
        from {{ ref('fct_interruptions') }}
        where is_counted and failure_class in ('network', 'unattributed')
        union all
        select stop_id, cluster, attempt_id, occurred_at, false
        from {{ ref('fct_attribution_gaps') }}
        where kind != 'unattributed'
    ) as found
    inner join {{ ref('fct_job_attempts') }} as attempts on attempts.attempt_id = found.attempt_id
    where coalesce(attempts.node_count != 1, true) and found.cluster in (select cluster from reaches)
),

stop_nodes as (
    select stops.stop_id, stops.cluster, held.node, nodes.building
    from stops
    inner join {{ ref('fct_attempt_nodes') }} as held on held.attempt_id = stops.attempt_id
    left join {{ ref('dim_nodes') }} as nodes on nodes.cluster = held.cluster and nodes.node = held.node
),

reached_stops as (
    select stops.*, reach, place
    from (
        select stop_id, cluster, 'node' as reach, node as place from stop_nodes
        union all
        select distinct stop_id, cluster, 'building', building from stop_nodes
        union all
        select stop_id, cluster, 'cluster', '' from stops
    ) as places
    inner join (select distinct cluster, reach, place from reaches) as flapped using (cluster, reach, place)
    inner join stops using (stop_id)
),

followed as (
    select reaches.flap_id, stops.stop_id, stops.attempt_id, stops.is_network
    from reaches
    inner join reached_stops as stops
        on stops.cluster = reaches.cluster and stops.reach = reaches.reach and stops.place = reaches.place
    where {{ seconds_between('reaches.occurred_at', 'stops.occurred_at') }} between -{{ before_s }} and {{ after_s }}
    qualify row_number() over (
        partition by reaches.flap_id order by stops.is_network desc, stops.occurred_at, stops.stop_id
    ) = 1
),

-- The seconds of a week at which a flap would have been followed by a stop. Windows that overlap count once.
exposed as (
    select cluster, reach, place, week, sum(least(gap_s, {{ after_s + before_s }})) as exposed_s
    from (
        select
            cluster, reach, place, {{ week_of('occurred_at') }} as week,
            {{ seconds_between(
                'lag(occurred_at) over (partition by cluster, reach, place order by occurred_at)', 'occurred_at'
            ) }} as gap_s
        from reached_stops
    ) as gaps
    group by cluster, reach, place, week
),

judged as (
    select
        reaches.*,
        excused.flap_id is not null as is_in_outage,
        excused.flap_id is null and coalesce(
            clusters.basis = 'allocated' and occurred_at >= observed_from and occurred_at < observed_to, false
        ) as is_judged,
        {{ seconds_between(
            'greatest(reaches.week::timestamp, observed_from)',
            'least(' ~ add_days('reaches.week', 7) ~ '::timestamp, observed_to)'
        ) }} as week_s
    from reaches
    left join clusters on clusters.cluster = reaches.cluster
    left join excused on excused.flap_id = reaches.flap_id
)

select
    judged.flap_id,
    judged.cluster,
    platform,
    node,
    link,
    tier,
    building,
    occurred_at,
    recovered_at,
    losses,
    is_in_outage,
    judged.reach,
    followed.stop_id,
    followed.attempt_id,
    followed.is_network as is_network_interruption,
    case when is_judged then least(coalesce(exposed_s, 0) / week_s, 1) end::double as chance,
    source_id,
    source_line
from judged
left join followed on followed.flap_id = judged.flap_id and judged.is_judged
left join exposed
    on exposed.cluster = judged.cluster and exposed.reach = judged.reach and exposed.place = judged.place
    and exposed.week = judged.week
