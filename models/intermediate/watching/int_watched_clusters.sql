-- One row per cluster with blind spots, and whether the rest of it can represent the whole.
with blind as (
    select * from {{ ref('int_blind_spans') }}
),

nodes as (
    select
        cluster,
        node,
        greatest(observed_from::timestamp, in_service_from) as started_at,
        least(observed_to::timestamp, in_service_to) as ended_at
    from {{ ref('int_nodes') }}
    inner join {{ ref('int_clusters') }} using (cluster)
    where coalesce(gpus, 1) > 0 and cluster in (select cluster from blind)
),

node_hours as (
    select
        nodes.cluster,
        nodes.node,
        max(greatest({{ seconds_between('nodes.started_at', 'nodes.ended_at') }}, 0) / 3600) as hours,
        sum(
            case
                when blind.node is null then 0
                else greatest({{ hours_within('blind', 'nodes.started_at', 'nodes.ended_at') }}, 0)
            end
        )
            as blind_hours,
        max(case when blind.ended_at >= nodes.ended_at then blind.started_at end) as last_watched_at
    from nodes
    left join blind on blind.cluster = nodes.cluster and blind.node = nodes.node
    group by nodes.cluster, nodes.node
),

faults as (
    select cluster, node, count(distinct started_at::date) as faults, max(started_at) as last_fault_at
    from {{ ref('int_recorded_faults') }}
    where is_job_killing and not is_listed
    group by cluster, node
),

totals as (
    select
        cluster,
        1 - sum(blind_hours) / nullif(sum(hours), 0) as watched_share,
        count(*) filter (where blind_hours < hours) as watched_nodes,
        count(faults) as faulty_nodes,
        coalesce(sum(faults), 0) as faults,
        count(*) filter (where {{ seconds_between('last_fault_at', 'last_watched_at') }} <= 86400)
            as logs_cut_at_a_fault
    from node_hours
    left join faults using (cluster, node)
    group by cluster
),

-- Logs that are fetched when a node fails leave out the healthy nodes, and end at the fault.
judged as (
    select
        *,
        coalesce(
            watched_nodes * exp(-faults / nullif(watched_nodes, 0)) >= greatest(3, 4 * (watched_nodes - faulty_nodes))
                or logs_cut_at_a_fault >= greatest(5, faulty_nodes / 2),
            false
        ) as logs_follow_faults
    from totals
)

select
    cluster,
    coalesce(logs_follow_faults, false) as logs_follow_faults,
    -- The scheduler sees some of every node's failures, which say more than a few nodes' logs do.
    not coalesce(logs_follow_faults, false)
        and (basis = 'in_service' or coalesce(watched_share >= {{ var('min_watched_share') }}, has_listed_faults))
        as leaves_out_blind_spots
from {{ ref('int_clusters') }}
left join judged using (cluster)
where cluster in (select cluster from blind)
