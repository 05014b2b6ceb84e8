-- One row per GPU, day and cause of throttling that it was watched for.
{{ config(post_hook="{{ add_dropped_days() }}") }}
{% set gap_s = var('telemetry_gap_minutes') * 60 %}
{% set flags = {
    'idle': 1, 'sw_power_cap': 4, 'hw_slowdown': 8, 'sw_thermal': 32, 'hw_thermal': 64, 'hw_power_brake': 128,
} %}
{% set counters = throttle_counters() %}
{% set causes = ['power_cap', 'power_brake', 'thermal', 'hw_slowdown'] %}
{% set others = ['sm_clock_mhz', 'gpu_utilization', 'clock_event_reasons'] + counters | list %}
{% set metrics %}'{{ others | join("', '") }}'{% for flag in flags %}, 'slowed_by_{{ flag }}'{% endfor %}{% endset %}

-- A small number stands in for a GPU's names while the samples are sorted.
with numbered as (
    select span_id, dense_rank() over (order by cluster, node, gpu)::int as gpu_no
    from (
        select
            *,
            bool_or(metric not in ('sm_clock_mhz', 'gpu_utilization')) over (partition by cluster, node, gpu)
                as is_watched
        from {{ ref('int_telemetry_series') }}
        where metric in ({{ metrics }})
    ) as series
    where is_watched
),

moments as (
    select
        gpu_no,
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
    where value is not null and metric in ({{ metrics }})
    group by gpu_no, ts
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
    where coalesce({{ (flags | list)[1:] | join(', ') }}) is not null
        or coalesce({{ counters | join(', ') }}) is not null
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
        avg(
            case
                when is_busy and not coalesce(greatest(is_power_brake, is_thermal, is_hw_slowdown), false)
                    then sm_clock_mhz
            end
        )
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
)

{% set columns = [
    'samples', 'throttled_samples', 'busy_samples', 'observed_s', 'throttled_s', 'clock_mhz', 'busy_clock_mhz',
    'first_seen_at', 'last_seen_at', 'read_at',
] %}
{% for cause in causes %}
select
    day, {{ series_anchor() }}, '{{ cause }}' as cause,
    {% for column in columns %}{{ cause }}_{{ column }} as {{ column }}, {% endfor %}
    free_clock_mhz
from gpu_days
inner join {{ ref('int_telemetry_series') }} as spans using (span_id)
where {{ cause }}_samples > 0
{{ 'union all' if not loop.last }}
{% endfor %}
