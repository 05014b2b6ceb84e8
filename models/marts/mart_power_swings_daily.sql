-- One row per rack or cluster and day on which its GPUs' power was sampled.
with node_ticks as (
    select loads.*, coalesce(nodes.rack, nodes.domain) as rack, nodes.platform
    from {{ ref('int_power_samples') }} as loads
    left join {{ ref('dim_nodes') }} as nodes on nodes.cluster = loads.cluster and nodes.node = loads.node
    where loads.kind = 'load'
),

ticks as (
    {% for level in ['rack', 'cluster'] %}
    select
        cluster, '{{ level }}' as level, {{ level }} as name, day, tick_s, second_of_day,
        min(coalesce(platform, '')) as first_platform,
        max(coalesce(platform, '')) as last_platform,
        sum(gpus) as gpus,
        sum(power_w) as power_w,
        sum(change_w) as change_w
    from node_ticks
    where {{ level }} is not null
    group by all
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- The load as its GPUs' own changes move it. Unlike power_w, it stands still when one comes or goes.
levels as (
    select
        *,
        sum(coalesce(change_w, 0)) over (partition by cluster, level, name, day order by second_of_day) as level_w
    from ticks
),

swings as (
    select
        *,
        -- Rounded, so that the last bits of a sum don't choose between equal swings.
        case when change_w is not null then round(greatest(
            max(level_w) over lately - level_w, level_w - min(level_w) over lately, abs(change_w)
        ), 3) end as swing_w
    from levels
    window lately as (
        partition by cluster, level, name, day order by second_of_day
        range between {{ var('swing_window_minutes') * 60 }} preceding and current row
    )
),

ranked as (
    select *, max(swing_w) over (partition by cluster, level, name, day) as largest_w from swings
)

select
    cluster,
    case when min(first_platform) = max(last_platform) then nullif(min(first_platform), '') end as platform,
    level,
    name,
    day,
    tick_s,
    count(change_w) * tick_s as observed_s,
    max(gpus)::bigint as gpus,
    avg(power_w) as mean_w,
    max(power_w) as peak_w,
    max(swing_w) as swing_w,
    {{ add_seconds('day::timestamp', 'min(case when swing_w = largest_w then second_of_day end)') }} as swing_at,
    max(case when change_w < 0 then 0 else change_w end) / tick_s as ramp_up_w_per_s,
    max(case when change_w > 0 then 0 else abs(change_w) end) / tick_s as ramp_down_w_per_s
from ranked
group by cluster, level, name, day, tick_s
having count(change_w) > 0
