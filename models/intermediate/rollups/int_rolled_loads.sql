-- One row per node, day and tick of its cluster's clock, with the power that its GPUs drew.
-- A tick is its cluster's, so these rows keep their names where other roll-ups have an anchor.
{{ config(post_hook="{{ add_dropped_days() }}") }}
{% set gap_s = var('telemetry_gap_minutes') * 60 %}
{% set metrics = "('gpu_power_w', 'gpu_power_instant_w')" %}
{% set gap = seconds_between('earlier_at', 'ts') %}
{% set tick = 'floor(' ~ seconds_between('day::timestamp', 'TIME') ~ ' / tick_s + 0.5)::bigint' %}

-- A small number stands in for a GPU's names while the samples are sorted.
with numbered as (
    select
        span_id, cluster, node,
        metric = 'gpu_power_instant_w' as is_instant,
        gpu is null as is_total,
        dense_rank() over (order by cluster, node, gpu)::int as gpu_no,
        dense_rank() over (order by cluster, node)::int as node_no
    from {{ ref('int_telemetry_series') }}
    where metric in {{ metrics }}
),

readings as (
    select gpu_no, ts::date as day, ts, value as power_w, is_instant
    from {{ ref('int_telemetry_readings') }}
    inner join numbered using (span_id)
    where value is not null and metric in {{ metrics }}
),

-- Sorting is the costly part. GPUs scraped together share their times, so one gives the interval for all.
timed as (
    select gpu_no, day, min(gpu_no) over (partition by day, times, readings) as timed_like
    from (
        select gpu_no, day, {{ sum_of_hashes('ts') }} as times, count(*) as readings from readings group by gpu_no, day
    ) as hashed
),

gaps as (
    select gpu_no, day, ts, lag(ts) over (partition by gpu_no, day order by ts) as earlier_at
    from readings
    where gpu_no in (select timed_like from timed)
),

paces as (
    select timed.gpu_no, timed.day, timed_like, usual_gap_s
    from timed
    inner join (
        select
            gpu_no, day,
            median(case when ts > earlier_at and {{ gap }} <= {{ gap_s }} then {{ gap }} end) as usual_gap_s
        from gaps
        group by gpu_no, day
    ) as alike on alike.gpu_no = timed.timed_like and alike.day = timed.day
),

-- A node's own figure beside its GPUs' would count the power twice.
gpu_days as (
    select paces.*, cluster, node_no
    from paces
    inner join (select distinct gpu_no, cluster, node_no, is_total from numbered) as gpus on gpus.gpu_no = paces.gpu_no
    qualify not is_total or bool_and(is_total) over (partition by node_no, day)
),

-- A cluster's common clock ticks as often as its GPUs are usually sampled.
cluster_clocks as (
    select cluster, day, greatest(round(median(usual_gap_s)), {{ var('power_tick_seconds') }})::bigint as tick_s
    from gpu_days
    where usual_gap_s is not null
    group by cluster, day
),

-- Whether any two of a GPU's readings fall on one tick.
crowding as (
    select
        cluster, timed_like, day, tick_s,
        bool_or({{ tick | replace('TIME', 'ts') }} = {{ tick | replace('TIME', 'earlier_at') }}) as is_crowded
    from (select distinct cluster, timed_like, day from gpu_days) as paced
    inner join cluster_clocks using (cluster, day)
    inner join (select gpu_no as timed_like, day, ts, earlier_at from gaps) as steps using (timed_like, day)
    group by cluster, timed_like, day, tick_s
),

clocks as (
    select
        gpu_no, day, min(node_no) as node_no, min(timed_like) as timed_like, min(tick_s) as tick_s,
        coalesce(bool_or(is_crowded), false) as is_crowded
    from gpu_days
    inner join crowding using (cluster, timed_like, day)
    group by gpu_no, day
),

-- A node's GPUs that share their times come and go together, so they go on as one group.
members as (
    select
        *, dense_rank() over (order by node_no, day, timed_like, case when is_crowded then gpu_no end)::int as group_no
    from clocks
),

ticked as (
    select group_no, {{ tick | replace('TIME', 'ts') }} as tick, count(*) as gpus, sum(power_w) as power_w
    from readings
    inner join (select * from members where not is_crowded) as spaced using (gpu_no, day)
    group by all
    union all
    select group_no, tick, 1, avg(power_w)
    from (
        select group_no, {{ tick | replace('TIME', 'ts') }} as tick, power_w
        from readings
        inner join (select * from members where is_crowded) as crowded using (gpu_no, day)
        -- Of several readings at one moment, prefer an average to an instant value, and then the highest.
        qualify row_number() over (partition by group_no, ts order by is_instant, power_w desc) = 1
    ) as moments
    group by group_no, tick
),

gpu_groups as (
    select group_no, day, tick_s, cluster, node, count(*) over (partition by node_no, day) = 1 as is_whole_node
    from (select distinct group_no, node_no, day, tick_s from members) as grouped
    inner join (select distinct node_no, cluster, node from numbered) as nodes using (node_no)
),

-- A change is a GPU's own, from one reading to its next, so one that comes or goes changes nothing.
changes as (
    select *, case when step * tick_s <= greatest({{ gap_s }}, tick_s) then step end as ticks
    from (
        select *, tick - lag(tick) over in_turn as step, power_w - lag(power_w) over in_turn as change_w
        from ticked
        window in_turn as (partition by group_no order by tick)
    ) as stepped
    inner join gpu_groups using (group_no)
),

-- Ticks that a GPU missed are filled along a straight line.
filled as (
    select
        day, cluster, node, tick_s, is_whole_node, tick * tick_s as second_of_day, gpus, power_w,
        change_w / ticks as change_w
    from changes
    union all
    select
        day, cluster, node, tick_s, is_whole_node, (tick - back) * tick_s, gpus, power_w - back * (change_w / ticks),
        change_w / ticks
    from (select *, {{ each_integer('1::bigint', 'ticks - 1') }} as back from changes where ticks > 1) as missed
)

select day, cluster, node, tick_s, second_of_day, gpus, power_w, change_w from filled where is_whole_node
union all
select day, cluster, node, tick_s, second_of_day, sum(gpus)::bigint, sum(power_w), sum(change_w)
from filled
where not is_whole_node
group by day, cluster, node, tick_s, second_of_day
