-- One row per node that Slurm's records name, with the state in which it was last seen.
{{ config(meta={'published_as': 'dim_node_states'}) }}

with sightings as (
    select
        cluster, node, origin, seen_at, reason_is_cut, source_id, source_line,
        ended_at is not null as is_over,
        -- The end of an event says that the node came back, but not in what state.
        case when ended_at is null then condition else 'returned' end as condition,
        case when ended_at is null then state end as state,
        case when ended_at is null then reason end as reason,
        case when ended_at is null then set_by end as set_by,
        case when ended_at is null then started_at end as since
    from {{ ref('int_deduped_node_states') }}
),

still_out as (
    select distinct cluster, node from {{ ref('int_slurm_faults') }} where ended_at is null
)

select
    sightings.cluster,
    sightings.node,
    condition in ('idle', 'in_use', 'returned', 'powered_down') as is_available,
    condition,
    state,
    reason,
    set_by,
    since,
    seen_at,
    source_id,
    source_line
from sightings
left join still_out on still_out.cluster = sightings.cluster and still_out.node = sightings.node
-- A drained node that answers again is still drained.
where condition != 'returned' or still_out.node is null
qualify row_number() over (
    partition by sightings.cluster, sightings.node
    order by seen_at desc, is_over, state is null, reason is null, reason_is_cut, origin desc, source_id,
        source_line desc
) = 1
