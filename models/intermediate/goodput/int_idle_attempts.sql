-- One row per attempt and day on which GPUs that it held are known to have been idle.
{{ config(meta={
    'partitioned_by': 'day',
    'partition_inputs': {
        'int_idle_gpus': 'day',
        'int_attempt_nodes': {'start': 'held_from', 'end': 'held_to'},
    },
}) }}

with held as (
    select *, {{ each_day('held_from::date', add_seconds('held_to', '-1e-6') ~ '::date') }} as day
    from {{ ref('int_attempt_nodes') }} as nodes
    where gpus > 0 and held_from < held_to
        and exists (
            select 1
            from {{ ref('int_idle_gpus') }} as idle
            where idle.cluster = nodes.cluster and idle.node = nodes.node
        )
),

-- No record says which of a node's GPUs a job held, so any that was not idle may have been its own.
overlapping as (
    select
        attempt_id,
        node,
        day,
        usual_gap_s,
        case when is_whole_node then gpus else least(gpus, idle_gpus - greatest(node_gpus - gpus, 0)) end as gpus,
        {{ seconds_between('greatest(held_from, started_at)', 'least(held_to, ended_at)') }} as duration_s
    from held
    inner join {{ ref('int_idle_gpus') }} using (cluster, node, day)
    where started_at < held_to and ended_at > held_from
),

-- A node is idle before a job comes and after it goes, so the job's own part must be long enough too.
idle_nodes as (
    select attempt_id, day, sum(gpus * duration_s) as idle_gpu_s
    from overlapping
    where gpus > 0
    group by attempt_id, node, day
    having sum(duration_s) >= greatest({{ var('idle_minutes') * 60 }}, 2 * max(usual_gap_s))
)

select attempt_id, day, sum(idle_gpu_s) as idle_gpu_s
from idle_nodes
group by attempt_id, day
