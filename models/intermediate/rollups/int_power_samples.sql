-- One row per GPU, day and cause (kind `throttle`), or per node, day and tick (kind `load`).
-- A tick is its cluster's, so a load keeps its names where a throttle has an anchor.
{{ config(post_hook="{{ add_dropped_days() }}") }}
{% set gap_s = var('telemetry_gap_minutes') * 60 %}
{% set flags = {
    'idle': 1, 'sw_power_cap': 4, 'hw_slowdown': 8, 'sw_thermal': 32, 'hw_thermal': 64, 'hw_power_brake': 128,
} %}
{% set counters = throttle_counters() %}
{% set causes = ['power_cap', 'power_brake', 'thermal', 'hw_slowdown'] %}
{% set others = ['gpu_power_w', 'gpu_power_instant_w', 'sm_clock_mhz', 'gpu_utilization', 'clock_event_reasons'] + counters | list %}

with series as (
    select span_id, cluster, node, gpu, metric
    from {{ ref('int_telemetry_series') }}
    where metric in ('{{ others | join("', '") }}'{% for flag in flags %}, 'slowed_by_{{ flag }}'{% endfor %})
),

-- A small number stands in for a GPU's names while the samples are sorted.
numbered as (
    select
        *,
        dense_rank() over (order by cluster, node, gpu)::int as gpu_no,
        dense_rank() over (order by cluster, node)::int as node_no,
        dense_rank() over (order by cluster)::int as cluster_no,
        gpu is null as is_total
    from series
),

moments as (
    select
        cluster_no,
        node_no,
        gpu_no,
        is_total,
        min(span_id) as span_id,
        ts::date as day,
        ts
        {%- for metric in others %},
        max(case when metric = '{{ metric }}' then value end) as {{ metric }}
        {%- endfor %}
        {%- for flag, bit in flags.items() %},
        max(case
            when metric = 'slowed_by_{{ flag }}' then value
            when metric = 'clock_event_reasons' then floor(value / {{ bit }}) % 2
        end) = 1 as {{ flag }}
        {%- endfor %}
    from {{ ref('int_telemetry_readings') }}
    inner join numbered using (span_id)
    where value is not null
    group by cluster_no, node_no, gpu_no, is_total, ts
),

reasons as (
    select
        *,
        sw_power_cap as power_cap_bit,
        hw_power_brake as power_brake_bit,
        greatest(sw_thermal, hw_thermal) as thermal_bit,
        -- A brake and a hot GPU set this bit too.
        hw_slowdown and not coalesce(greatest(hw_thermal, hw_power_brake), false) as hw_slowdown_bit,
        not coalesce(gpu_utilization < {{ var('idle_utilization') }}, idle, false) as is_busy,
        coalesce({{ (flags | list)[1:] | join(', ') }}) is not null as has_bits
    from moments
    where coalesce({{ (flags | list)[1:] | join(', ') }}) is not null or coalesce({{ counters | join(', ') }}) is not null
),

stepped as (
    select
        *,
        {{ seconds_between('ts', 'lead(ts) over in_turn') }} as until_next_s,
        {{ seconds_between('lag(ts) over in_turn', 'ts') }} as since_last_s
        {%- for counter in counters %},
        {{ counter }} - lag({{ counter }}) over in_turn as {{ counter }}_rise
        {%- endfor %}
    from reasons
    window in_turn as (partition by gpu_no, day, has_bits order by ts)
),

-- Without its bit, a cause was at work if its counter has just risen by more than a blip.
states as (
    select
        *,
        case when until_next_s <= {{ gap_s }} then until_next_s end as held_s
        {%- for cause in causes %},
        coalesce({{ cause }}_bit, greatest(null::double, null::double
            {%- for counter, its_cause in counters.items() if its_cause == cause %},
            case when {{ fits_in(counter ~ '_rise', 'since_last_s') }} then {{ counter }}_rise end
            {%- endfor %}
        ) >= least({{ var('throttle_min_seconds') }}, since_last_s / 2)) as is_{{ cause }}
        {%- endfor %}
    from stepped
),

gpu_days as (
    select
        day,
        min(span_id) as span_id,
        avg(case when is_busy and not coalesce(greatest(is_power_brake, is_thermal, is_hw_slowdown), false) then sm_clock_mhz end)
            as free_clock_mhz
        {%- for cause in causes %},
        count(is_{{ cause }}) as {{ cause }}_samples,
        count(case when is_{{ cause }} then 1 end) as {{ cause }}_throttled_samples,
        count(case when is_{{ cause }} and is_busy then 1 end) as {{ cause }}_busy_samples,
        sum(case when {{ cause }}_bit is not null then held_s end) as {{ cause }}_observed_s,
        sum({{ cause }}_bit::int * held_s) as {{ cause }}_throttled_s,
        avg(case when is_{{ cause }} then sm_clock_mhz end) as {{ cause }}_clock_mhz,
        avg(case when is_{{ cause }} and is_busy then sm_clock_mhz end) as {{ cause }}_busy_clock_mhz,
        min(case when is_{{ cause }} then ts end) as {{ cause }}_first_seen_at,
        max(case when is_{{ cause }} then ts end) as {{ cause }}_last_seen_at,
        max(case when is_{{ cause }} is not null then ts end) as {{ cause }}_read_at
        {%- endfor %}
    from states
    group by gpu_no, day
),

powered as (
    select cluster_no, node_no, gpu_no, is_total, day, ts, coalesce(gpu_power_w, gpu_power_instant_w) as power_w
    from moments
    where coalesce(gpu_power_w, gpu_power_instant_w) is not null
),

-- A node's own figure beside its GPUs' would count the power twice.
draws as (
    select powered.*
    from powered
    left join (select distinct node_no, day from powered where not is_total) as by_gpu
        on by_gpu.node_no = powered.node_no and by_gpu.day = powered.day
    where not powered.is_total or by_gpu.node_no is null
),

-- A cluster's common clock ticks as often as its GPUs are usually sampled.
clocks as (
    select cluster_no, day, greatest(round(median(gap_s)), {{ var('power_tick_seconds') }})::bigint as tick_s
    from (
        select cluster_no, day, median(gap_s) as gap_s
        from (
            select
                cluster_no, gpu_no, day,
                {{ seconds_between('lag(ts) over (partition by gpu_no, day order by ts)', 'ts') }} as gap_s
            from draws
        ) as gaps
        where gap_s <= {{ gap_s }}
        group by cluster_no, gpu_no, day
    ) as usual
    group by cluster_no, day
),

ticked as (
    select
        node_no, gpu_no, day, tick_s,
        floor({{ seconds_between('day::timestamp', 'ts') }} / tick_s + 0.5)::bigint as tick,
        avg(power_w) as power_w
    from draws
    inner join clocks using (cluster_no, day)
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
    select
        node_no, day, tick_s, tick, power_w, change_w / ticks as change_w,
        {{ each_integer('0::bigint', 'coalesce(ticks, 1) - 1') }} as ticks_back
    from changes
),

loads as (
    select
        node_no, day, tick_s, tick - ticks_back as tick_no,
        count(*) as gpus,
        sum(power_w - ticks_back * coalesce(change_w, 0)) as power_w,
        sum(change_w) as change_w
    from filled
    group by all
),

nodes as (
    select distinct node_no, cluster, node from numbered
)

{% set throttle_columns = {
    'samples': 'bigint', 'throttled_samples': 'bigint', 'busy_samples': 'bigint', 'observed_s': 'double',
    'throttled_s': 'double', 'clock_mhz': 'double', 'busy_clock_mhz': 'double', 'first_seen_at': 'timestamp',
    'last_seen_at': 'timestamp', 'read_at': 'timestamp',
} %}
select
    'load' as kind, day, cluster, node, null::string as spelling_key, null::timestamp as anchor_at, null::string as cause,
    {% for column, type in throttle_columns.items() %}null::{{ type }} as {{ column }}, {% endfor %}
    null::double as free_clock_mhz, tick_s, tick_no * tick_s as second_of_day, gpus, power_w, change_w
from loads
inner join nodes using (node_no)
{% for cause in causes %}
union all
select
    'throttle', day, null, null, {{ series_anchor() }}, '{{ cause }}',
    {% for column in throttle_columns %}{{ cause }}_{{ column }}, {% endfor %}
    free_clock_mhz, null, null, null, null, null
from gpu_days
inner join {{ ref('int_telemetry_series') }} as spans using (span_id)
where {{ cause }}_samples > 0
{% endfor %}
