-- One row per time that a node was taken out on the advice of `actions`, known by the reason that it was given.
with spans as (
    select cluster, node, {{ advised_action('reason') }} as action, since, started_at, ended_at
    from {{ ref('int_slurm_spans') }}
    union all
    select cluster, component_name, {{ advised_action('description') }}, started_at, started_at, ended_at
    from {{ ref('int_deduped_faults') }}
    where component = 'node'
),

-- Whoever does the work may give the node another reason, so an action lasts as long as its outage.
ordered as (
    select
        spans.cluster,
        spans.node,
        action,
        since as started_at,
        case when outages.node is null then spans.ended_at else outages.ended_at end as ended_at
    from spans
    left join {{ ref('fct_node_outages') }} as outages on outages.cluster = spans.cluster and outages.node = spans.node
        and spans.started_at >= outages.started_at and coalesce(spans.started_at <= outages.ended_at, true)
    where action is not null

    union all

    -- A node that waits for its job to finish has no span yet.
    select cluster, node, {{ advised_action('reason') }}, coalesce(since, seen_at), null
    from {{ ref('dim_node_states') }} as states
    where {{ advised_action('reason') }} is not null and not exists (
        select 1
        from spans
        where spans.cluster = states.cluster and spans.node = states.node and spans.action is not null
            and coalesce(spans.ended_at >= states.seen_at, true)
    )
)

select cluster, node, action, min(started_at) as started_at, {{ island_end() }} as ended_at
from ({{ with_islands('ordered', 'cluster, node, action') }}) as islands
group by cluster, node, action, island
