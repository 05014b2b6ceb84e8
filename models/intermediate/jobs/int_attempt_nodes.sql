-- One row per attempt and node.
{{ config(meta={
    'published_as': 'fct_attempt_nodes',
    'partitioned_by': 'attempt_id',
    'partition_inputs': {
        'int_attempts': 'attempt_id',
        'int_host_lists': {'through': 'int_attempts', 'column': 'host_list_key'},
    },
}) }}

-- By way of an array, an attempt's rows lie together, and are stored in a third of the room.
with lists as (
    select host_list_key, stated_cluster, listed_nodes, array_agg(node) as nodes
    from {{ ref('int_host_lists') }}
    group by host_list_key, stated_cluster, listed_nodes
)

select
    attempt_id,
    cluster,
    job_id,
    attempt,
    {{ each_item('nodes') }} as node,
    -- Accounting gives only the job's total, so each node takes an equal share.
    gpus / listed_nodes as gpus,
    started_at as held_from,
    counted_until as held_to
from {{ ref('int_attempts') }}
inner join lists using (host_list_key, stated_cluster)
where started_at is not null
