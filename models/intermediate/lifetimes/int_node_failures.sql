-- One row per outage whose first fault was on the node itself, and not on its rack or switch.
with failures as (
    select
        outages.cluster,
        outages.node,
        coalesce(nodes.rack, nodes.domain, outages.node) as place,
        faults.fault_id,
        faults.failure_class,
        faults.is_listed,
        -- Later than the outage's start where the node was out for planned work already.
        faults.started_at as failed_at,
        outages.ended_at
    from {{ ref('fct_node_outages') }} as outages
    inner join {{ ref('int_recorded_faults') }} as faults on faults.fault_id = outages.first_fault_id and faults.component = 'node'
    left join {{ ref('dim_nodes') }} as nodes on nodes.cluster = outages.cluster and nodes.node = outages.node
),

{% set together_s = 3 * 60 * var('fault_episode_minutes') %}

-- The records may show a rack's fault only as many neighbours drained alike.
neighbours as (
    select failures.fault_id, count(distinct others.node) as nodes
    from failures
    inner join failures as others
        on others.cluster = failures.cluster and others.place = failures.place and others.failure_class = failures.failure_class
        and abs({{ seconds_between('failures.failed_at', 'others.failed_at') }}) <= {{ together_s }}
    group by failures.fault_id
)

select
    cluster, node, fault_id, failure_class, is_listed, failed_at, ended_at,
    neighbours.nodes >= {{ var('shared_fault_nodes') }} as is_shared
from failures
inner join neighbours using (fault_id)
