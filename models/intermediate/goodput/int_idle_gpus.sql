-- One row per node, day and stretch in which a steady number of its GPUs was idle.
{{ config(meta={'partitioned_by': 'day', 'partition_inputs': {'int_rolled_idleness': 'day'}}) }}

with spells as (
    select series.cluster, series.node, series.gpu, rolled.day, rolled.started_at, rolled.ended_at, rolled.usual_gap_s
    from {{ ref('int_rolled_idleness') }} as rolled
    {{ join_anchored_series('rolled') }}
),

-- Two series of a day whose samples are dropped may later prove to be one GPU.
merged as (
    select
        cluster, node, gpu, day, min(started_at) as started_at, max(ended_at) as ended_at,
        max(usual_gap_s) as usual_gap_s
    from ({{ with_islands('spells', 'cluster, node, gpu, day') }}) as islands
    group by cluster, node, gpu, day, island
),

watched as (
    select cluster, node, count(distinct gpu) as gpus
    from {{ ref('int_telemetry_series') }}
    where metric = 'gpu_utilization'
    group by cluster, node
),

-- A reading for the whole node applies to all its GPUs, unless they have their own.
counted as (
    select merged.*, greatest(watched.gpus, nodes.gpus) as node_gpus, watched.gpus = 0 as is_whole_node
    from merged
    inner join watched on watched.cluster = merged.cluster and watched.node = merged.node
    left join {{ ref('int_nodes') }} as nodes on nodes.cluster = merged.cluster and nodes.node = merged.node
    where merged.gpu is not null or watched.gpus = 0
),

changes as (
    select
        cluster, node, day, node_gpus, is_whole_node, changed_at, sum(change) as change, max(usual_gap_s) as usual_gap_s
    from (
        select *, started_at as changed_at, 1 as change from counted
        union all
        select *, ended_at, -1 from counted
    ) as ends
    group by cluster, node, day, node_gpus, is_whole_node, changed_at
)

select
    cluster,
    node,
    day,
    changed_at as started_at,
    lead(changed_at) over in_turn as ended_at,
    node_gpus,
    is_whole_node,
    max(usual_gap_s) over (partition by cluster, node, day) as usual_gap_s,
    (sum(change) over in_turn)::bigint as idle_gpus
from changes
window in_turn as (partition by cluster, node, day order by changed_at)
qualify idle_gpus > 0
