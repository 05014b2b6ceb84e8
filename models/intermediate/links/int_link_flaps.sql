-- One row per link and second in which it went down.
{{ config(meta={'published_as': 'fct_link_flaps'}) }}

with per_file as (
    select
        {{ named_cluster('events') }} as cluster,
        names.node,
        events.link,
        date_trunc('second', events.occurred_at) as occurred_at,
        events.source_id,
        max(events.tier) as tier,
        max(events.building) as building,
        sum(case when events.event != 'up' then coalesce(events.repeats, 1) else 0 end)::bigint as losses,
        bool_or(events.event != 'down') as came_up,
        max_by(events.event, events.source_line) != 'down' as ended_up,
        min(case when events.event != 'up' then events.source_line end) as source_line,
        count(*) as lines
    from {{ ref('stg_raw_link_events') }} as events
    {{ join_node_names('events') }}
    where events.event in ('down', 'up', 'flap')
    group by 1, 2, 3, 4, 5
),

-- Of files that overlap, use the one that saw the most in that second.
seconds as (
    select *
    from per_file
    qualify row_number() over (
        partition by cluster, node, link, occurred_at order by losses desc, lines desc, source_id
    ) = 1
),

recovered as (
    select
        *,
        case when ended_up then occurred_at else min(case when came_up then occurred_at end) over (
            partition by cluster, node, link order by occurred_at desc rows between unbounded preceding and 1 preceding
        ) end as recovered_at
    from seconds
)

select cluster, node, link, tier, building, occurred_at, recovered_at, losses, source_id, source_line
from recovered
where losses > 0
