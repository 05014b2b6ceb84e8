-- One row per outage: a node's faults and planned work that overlap or touch, merged.
{{ config(meta={'published_as': 'fct_node_outages'}) }}

with islands as (
    {{ with_islands(ref('int_fault_nodes'), 'cluster, node') }}
),

ranked as (
    select
        *,
        row_number() over (
            partition by cluster, node, island
            order by planned, started_at, failure_class = 'unattributed', fault_id
        ) as position
    from islands
),

merged as (
    select
        cluster,
        node,
        min(started_at) as started_at,
        {{ island_end() }} as ended_at,
        bool_or(end_is_unknown) and count(ended_at) = count(*) as end_is_unknown,
        bool_and(planned) as planned,
        count(*) filter (where not planned) as faults,
        max(case when position = 1 and not planned then fault_id end) as first_fault_id
    from ranked
    group by cluster, node, island
)

select
    {{ stable_id(["'outage'", 'cluster', 'node'], 'started_at') }} as outage_id,
    cluster,
    node,
    started_at,
    ended_at,
    coalesce(ended_at, greatest(started_at, clusters.observed_to::timestamp)) as counted_until,
    planned,
    faults,
    first_fault_id,
    end_is_unknown
from merged
inner join {{ ref('int_clusters') }} as clusters using (cluster)
