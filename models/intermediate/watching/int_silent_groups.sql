-- One row per group of nodes and stretch, before its first listed fault or after its last, in which other nodes
-- had too many faults for it to have had none.
{% set group = 'cluster, grouping_name, group_name' %}
{#
    The silence has a chance of exp(-x) for each of these. One is judged by the other nodes' faults
    meanwhile, and one by the group's own rate at other times.
#}
{% set surprise_by_others, surprise_by_itself = 15, 5 %}

-- Neither a bad node's repeats nor a power cut's many nodes are independent evidence.
with firsts as (
    select faults.cluster, node, min(started_at) as started_at
    from {{ ref('int_recorded_faults') }} as faults
    inner join {{ ref('int_clusters') }} as clusters on clusters.cluster = faults.cluster
        and started_at >= observed_from and started_at < observed_to
    where is_listed and node is not null
    group by faults.cluster, node, date_trunc('month', started_at)
),

faults as (
    select
        cluster, node, started_at::date as day,
        least(3e0 / count(*) over (partition by cluster, floor({{ epoch_microseconds('started_at') }} / 6e8)), 1)
            as events
    from firsts
),

days as (
    select cluster, day, sum(events) as events from faults group by cluster, day
),

sizes as (
    select
        {{ group }},
        count(*) as nodes,
        min(node) as first_node,
        max(node) as last_node,
        count(in_service_from) = 0 as is_undated,
        count(*) / max(all_nodes) as node_share,
        greatest(max(observed_from), {{ day_ceiling('max(in_service_from)') }}) as since,
        least(max(observed_to), min(in_service_to)::date) as until_day
    from {{ ref('int_node_groups') }}
    inner join {{ ref('int_clusters') }} using (cluster)
    inner join (
        select cluster, count(*) as all_nodes from {{ ref('int_nodes') }} where gpus > 0 group by cluster
    ) as whole using (cluster)
    group by {{ group }}
),

own as (
    select
        {{ group }},
        sum(events) as own_events,
        min(day) as first_day,
        {{ add_days('max(day)', 1) }} as after_last_day,
        max({{ days_between('day_before', 'day') }}) as longest_pause_days
    from (
        select {{ group }}, day, events, lag(day) over (partition by {{ group }} order by day) as day_before
        from {{ ref('int_node_groups') }}
        inner join faults using (cluster, node)
    ) as in_order
    group by {{ group }}
),

counted as (
    select
        {{ group }},
        sum(events) as all_events,
        sum(case when day >= since and day < least(first_day, until_day) then events else 0 end) as events_before,
        sum(case when day >= greatest(after_last_day, since) and day < until_day then events else 0 end)
            as events_after,
        sum(case when day >= first_day and day < after_last_day then events else 0 end) as events_between
    from sizes
    left join own using ({{ group }})
    inner join days using (cluster)
    group by {{ group }}
),

judged as (
    select
        *,
        -- A group whose listed faults are rarer than the rest's may well have long silences.
        least(node_share, own_events / nullif(events_between, 0), 0.99) as fault_share,
        -- If no group has faults throughout, the list just goes from one node to the next.
        max(events_between / all_events) over (partition by cluster, grouping_name) >= 0.8 as has_yardstick
    from sizes
    left join own using ({{ group }})
    inner join counted using ({{ group }})
),

silences as (
    select *, since as from_day, least(first_day, until_day) as to_day, events_before as others_events from judged
    union all
    select *, greatest(after_last_day, since), until_day, events_after from judged where own_events is not null
)

select
    {{ group }}, nodes, first_node, last_node, from_day, to_day,
    -- With no dates of service, the nodes may not have been there at all.
    case
        when is_undated and own_events is not null and basis = 'in_service' then 'undated_nodes'
        else 'silent_nodes'
    end as note
from silences
inner join (select cluster, basis from {{ ref('int_clusters') }}) as bases using (cluster)
where from_day < to_day
    and -others_events * ln(1 - fault_share) >= {{ surprise_by_others }}
    and case
        when own_events is null then grouping_name not like 'name/%'
        -- A sweep of checks that goes from node to node leaves such pauses all the time.
        else has_yardstick and {{ days_between('from_day', 'to_day') }} >= 2 * longest_pause_days
            and (own_events - 1) * ln(
            1 + {{ days_between('from_day', 'to_day') }} / {{ days_between('first_day', 'after_last_day') }}
        ) >= {{ surprise_by_itself }}
    end
