-- One row per host list, cluster stated beside it ('' for none), and node.
{{ config(meta={
    'partitioned_by': 'host_list_key',
    'partition_inputs': {
        'int_list_uses': 'host_list_key',
        'int_list_members': 'host_list_key',
        'int_node_names': {'through': 'int_list_members', 'column': 'stated_node', 'other_column': 'node'},
    },
}) }}

with members as (
    select listed.cluster, host_list_key, node
    from (select distinct cluster, host_list_key from {{ ref('int_list_uses') }}) as listed
    inner join {{ ref('int_list_members') }} using (host_list_key)
),

named as (
    select distinct members.host_list_key, names.stated_cluster, names.cluster, names.node
    from members
    {{ join_node_names('members') }}
)

select *, count(*) over (partition by host_list_key, stated_cluster) as listed_nodes
from named
