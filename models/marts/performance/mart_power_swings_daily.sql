-- One row per rack or cluster and day on which its GPUs' power was sampled.
{{ config(meta={
    'partitioned_by': 'day',
    'partition_inputs': {
        'int_rolled_loads': {'start': 'day - 1', 'end': 'day + 3'},
        'int_nodes': {'through': 'int_rolled_loads', 'column': 'node'},
    },
}) }}

-- Each day is rolled up alone, so the step across midnight is taken here, from the days' ends.
with day_ends as (
    select
        cluster, node, day, tick_s, max(gpus) as gpus,
        min(second_of_day) as first_s,
        max(second_of_day) as last_s,
        -- A sum that lacks a GPU would pass for a change of load.
        case when min_by(gpus, second_of_day) = max(gpus) then min_by(power_w, second_of_day) end as first_w,
        case when max_by(gpus, second_of_day) = max(gpus) then max_by(power_w, second_of_day) end as last_w
    from {{ ref('int_rolled_loads') }}
    group by cluster, node, day, tick_s
),

midnights as (
    select
        evening.cluster, evening.node, evening.gpus, evening.last_s, evening.last_w, morning.first_s,
        evening.day as evening_day, evening.tick_s as evening_tick_s,
        morning.day as morning_day, morning.tick_s as morning_tick_s,
        morning.first_w - evening.last_w as change_w,
        greatest(floor((86399 - evening.last_s) / evening.tick_s), 0)::bigint as ticks_before,
        -- The evening's last reading can be rounded to midnight itself.
        greatest(round(morning.first_s / morning.tick_s) + (evening.last_s < 86400)::int, 1)::bigint as ticks_after
    from day_ends as evening
    inner join day_ends as morning
        on morning.cluster = evening.cluster and morning.node = evening.node
        and morning.day = {{ add_days('evening.day', 1) }} and morning.gpus = evening.gpus
    where morning.first_w is not null and evening.last_w is not null
        and 86400 + morning.first_s - evening.last_s <= {{ var('telemetry_gap_minutes') * 60 }}
),

-- As within a day, missed ticks are filled along a straight line. The morning's first has its load already.
bridges as (
    select
        cluster,
        node,
        case when step <= ticks_before then evening_day else morning_day end as day,
        case when step <= ticks_before then evening_tick_s else morning_tick_s end as tick_s,
        case
            when step <= ticks_before then last_s + step * evening_tick_s
            else first_s - (steps - step) * morning_tick_s
        end
            as second_of_day,
        case when step < steps then gpus else 0 end as gpus,
        case when step < steps then last_w + change_w * step / steps else 0 end as power_w,
        change_w / steps as change_w
    from (
        select
            *, ticks_before + ticks_after as steps,
            {{ each_integer('1::bigint', 'ticks_before + ticks_after') }} as step
        from midnights
    ) as stepped
),

-- A small number stands in for a rack's names while its nodes are added up.
nodes as (
    select
        cluster, node, coalesce(rack, domain) as rack, coalesce(platform, '') as platform,
        dense_rank() over (order by cluster, coalesce(rack, domain), platform)::int as rack_no
    from (select distinct cluster, node from day_ends) as sampled
    left join {{ ref('int_nodes') }} using (cluster, node)
),

rack_ticks as (
    select
        rack_no, day, tick_s, second_of_day, sum(gpus)::bigint as gpus, sum(power_w) as power_w,
        sum(change_w) as change_w
    from (
        select cluster, node, day, tick_s, second_of_day, gpus, power_w, change_w from {{ ref('int_rolled_loads') }}
        union all
        select * from bridges
    ) as bridged
    inner join nodes using (cluster, node)
    group by rack_no, day, tick_s, second_of_day
),

ticks as (
    {% for level in ['rack', 'cluster'] %}
    select
        cluster, '{{ level }}' as level, {{ level }} as name, day, tick_s, second_of_day,
        min(platform) as first_platform,
        max(platform) as last_platform,
        sum(gpus) as gpus,
        sum(power_w) as power_w,
        sum(change_w) as change_w
    from rack_ticks
    inner join (select distinct rack_no, cluster, rack, platform from nodes) as racks using (rack_no)
    where {{ level }} is not null
    group by all
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- The load as its GPUs' own changes move it. Unlike power_w, it stands still when one comes or goes.
-- It is summed in whole microwatts, so that its differences don't depend on where the sum began.
levels as (
    select
        *,
        {{ days_between("date '1970-01-01'", 'day') }} * 86400 + second_of_day as epoch_s,
        sum(round(coalesce(change_w, 0) * 1e6)::bigint) over (
            partition by cluster, level, name order by day, second_of_day
        )
            as level_uw
    from ticks
),

swings as (
    select
        *,
        -- Rounded, so that the last bits of a sum don't choose between equal swings.
        case when change_w is not null then round(greatest(
            (max(level_uw) over lately) - level_uw, level_uw - min(level_uw) over lately, round(abs(change_w) * 1e6)
        ) / 1e6, 3) end as swing_w
    from levels
    window lately as (
        partition by cluster, level, name order by epoch_s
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
