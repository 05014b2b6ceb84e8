-- One row per event, log line or sighting in a snapshot of a node's state.
with stated as (
    select
        {{ named_cluster('states') }} as cluster,
        names.node,
        states.origin,
        states.state,
        states.condition,
        states.is_dead,
        states.in_maintenance,
        states.reason,
        states.reason_is_cut,
        states.set_by,
        states.started_at,
        states.ended_at,
        -- The last time at which the state is known to have held. An export's file time proves
        -- nothing, as copying changes it.
        case states.origin
            when 'log' then states.started_at
            when 'snapshot' then greatest(coalesce(states.observed_at, sources.exported_at), states.started_at)
            else coalesce(states.ended_at, greatest(
                sources.as_of, max(coalesce(states.ended_at, states.started_at)) over (partition by source_id)
            ))
        end as seen_at,
        case when states.origin = 'log' then states.observed_at end as log_ends_at,
        source_id,
        states.source_line,
        sources.exported_at
    from {{ ref('stg_raw_slurm_node_states') }} as states
    inner join {{ ref('stg_raw_sources') }} as sources using (source_id)
    {{ join_node_names('states') }}
),

-- Slurm keys an event on its node and start. Lines and sightings need more to tell them apart.
keyed as (
    select
        *,
        case when origin != 'event' then seen_at end as key_time,
        case when origin != 'event' then coalesce(state, '') || ' ' || coalesce(reason, '') end as key_text
    from stated
)

select
    cluster, node, origin, state, condition, is_dead, in_maintenance, reason, reason_is_cut, set_by,
    started_at, ended_at,
    coalesce(ended_at, max(seen_at) over copies) as seen_at,
    max(log_ends_at) over copies as log_ends_at,
    source_id, source_line
from keyed
window copies as (partition by cluster, node, origin, started_at, key_time, key_text)
qualify row_number() over (
    partition by cluster, node, origin, started_at, key_time, key_text
    order by ended_at is null, reason is null, reason_is_cut, is_dead desc, {{ newest_first('keyed') }}
) = 1
