-- One row per node, day and tick of its cluster's clock, with the power that its GPUs drew.
-- A tick is its cluster's, so these rows keep their names where other roll-ups have an anchor.
{{ config(post_hook="{{ add_dropped_days() }}") }}
{% set gap_s = var('telemetry_gap_minutes') * 60 %}

-- A small number stands in for a GPU's names while the samples are sorted.
with numbered as (
    select
        span_id, cluster, node,
        metric = 'gpu_power_instant_w' as is_instant,
        gpu is null as is_total,
        dense_rank() over (order by cluster, node, gpu)::int as gpu_no,
        dense_rank() over (order by cluster, node)::int as node_no
    from {{ ref('int_telemetry_series') }}
    where metric in ('gpu_power_w', 'gpu_power_instant_w')
),

-- Of the readings of one moment, the highest of those that are averaged stands.
moments as (
    select
        gpu_no, ts, value as power_w,
        {{ seconds_between('lag(ts) over (partition by gpu_no, ts::date order by ts, is_instant, value desc)', 'ts') }} as gap_s
    from {{ ref('int_telemetry_readings') }}
    inner join numbered using (span_id)
    where value is not null
    qualify gap_s is distinct from 0
),

-- A node's own figure beside its GPUs' would count the power twice.
gpu_days as (
    select paces.*, cluster, node_no
    from (
        select gpu_no, ts::date as day, median(case when gap_s <= {{ gap_s }} then gap_s end) as usual_gap_s
        from moments
        group by gpu_no, ts::date
    ) as paces
    inner join (select distinct gpu_no, cluster, node_no, is_total from numbered) as gpus on gpus.gpu_no = paces.gpu_no
    qualify not is_total or bool_and(is_total) over (partition by node_no, day)
),

-- A cluster's common clock ticks as often as its GPUs are usually sampled.
clocks as (
    select gpu_no, node_no, day, tick_s
    from gpu_days
    inner join (
        select cluster, day, greatest(round(median(usual_gap_s)), {{ var('power_tick_seconds') }})::bigint as tick_s
        from gpu_days
        where usual_gap_s is not null
        group by cluster, day
    ) as usual using (cluster, day)
),

ticked as (
    select
        node_no, moments.gpu_no, day, tick_s,
        floor({{ seconds_between('day::timestamp', 'ts') }} / tick_s + 0.5)::bigint as tick,
        avg(power_w) as power_w
    from moments
    inner join clocks on clocks.gpu_no = moments.gpu_no and clocks.day = moments.ts::date
    group by all
),

-- A change is a GPU's own, from one reading to its next, so one that comes or goes changes nothing.
changes as (
    select
        *,
        case when (tick - lag(tick) over in_turn) * tick_s <= greatest({{ gap_s }}, tick_s) then tick - lag(tick) over in_turn end as ticks,
        power_w - lag(power_w) over in_turn as change_w
    from ticked
    window in_turn as (partition by gpu_no, day order by tick)
),

-- Ticks that a GPU missed are filled along a straight line.
filled as (
    select node_no, day, tick_s, tick, power_w, change_w / ticks as change_w, 0 as ticks_back from changes
    union all
    select node_no, day, tick_s, tick, power_w, change_w / ticks, {{ each_integer('1::bigint', 'ticks - 1') }}
    from changes
    where ticks > 1
),

loads as (
    select
        node_no, day, tick_s, tick - ticks_back as tick_no,
        count(*) as gpus,
        sum(power_w - ticks_back * coalesce(change_w, 0)) as power_w,
        sum(change_w) as change_w
    from filled
    group by all
)

select day, cluster, node, tick_s, tick_no * tick_s as second_of_day, gpus, power_w, change_w
from loads
inner join (select distinct node_no, cluster, node from numbered) as nodes using (node_no)
