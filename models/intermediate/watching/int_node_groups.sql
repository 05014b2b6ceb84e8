-- One row per GPU node and group of nodes that a fault list may have left out together.
with nodes as (
    select nodes.*, clusters.basis
    from {{ ref('int_nodes') }} as nodes
    inner join {{ ref('int_clusters') }} as clusters on clusters.cluster = nodes.cluster
    left join {{ ref('int_declared_nodes') }} as declared
        on declared.cluster = nodes.cluster and declared.node = nodes.node
    where nodes.gpus > 0 and clusters.has_listed_faults and clusters.basis is not null and declared.node is null
)

select cluster, node, attribute as grouping_name, value as group_name, in_service_from, in_service_to
from nodes
inner join {{ ref('int_node_attributes') }} using (cluster, node)
where attribute in ('site', 'datacenter', 'building', 'hall', 'room', 'pod', 'platform')

-- Nodes are numbered as they arrive, so with no dates their names are the only sign of growth.
{%- for parts in (2, 8, 32) %}
union all
select
    cluster, node, 'name/{{ parts }}',
    (ntile({{ parts }}) over (partition by cluster order by length(node), node))::string,
    in_service_from, in_service_to
from nodes
where basis = 'in_service' and in_service_from is null and in_service_to is null
{%- endfor %}
