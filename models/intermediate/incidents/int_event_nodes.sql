-- One row per event and node that it struck, with the node's place. The node is null where none is known.
with struck as (
    select events.*, coalesce(events.node, reached.node) as struck_node
    from {{ ref('int_events') }} as events
    left join {{ ref('int_fault_nodes') }} as reached on reached.fault_id = events.event_id and events.node is null
)

select
    struck.event_id,
    struck.cluster,
    struck.struck_node as node,
    struck.component,
    struck.started_at,
    struck.failure_class,
    coalesce(nodes.rack, nodes.domain) as rack,
    nodes.pod,
    nodes.building
from struck
left join {{ ref('int_nodes') }} as nodes on nodes.cluster = struck.cluster and nodes.node = struck.struck_node
