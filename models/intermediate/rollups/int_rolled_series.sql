-- One row per series and day, from that day's samples. What crosses midnight is left to the mart.
{{ config(post_hook="{{ add_dropped_days() }}") }}
{% set skew = 'interval 10 minutes' %}
{% set read_at = 'case when value is not null then ts end' %}
{% set in_order %}
        sum({{ counter_increase('earlier_value', 'value') }}) as increase,
        sum(case when value < earlier_value then 1 else 0 end)::bigint as drops,
        max({{ seconds_between('earlier_at', read_at) }}) as longest_gap_s,
        bit_or(floor(value)::bigint) as bits_seen
{%- endset %}
{% set in_turn = 'lag(value) over in_turn as earlier_value, lag(ts) over in_turn as earlier_at' %}
{% set columns = 'span_id, samples, blank_samples, min_value, max_value, mean_value, first_reading, last_reading,
    first_read_at, last_read_at, first_at, last_at, increase, drops, longest_gap_s, bits_seen' %}

-- If a day's values all convert the same way, or are all equal, convert their totals and skip the samples.
with spelled as (
    select
        series_id, span_id, kind, low, high, day, samples, stated_values, first_at, last_at, times,
        {%- for end in ('min', 'max', 'first', 'last') %}
        {{ converted(end ~ '_value') | indent(8) }} as converted_{{ end }},
        {%- endfor %}
        min_value < max_value as varies,
        total_value / per_unit as converted_total,
        is_packed_ber or {{ spans_a_marker('min_value', 'max_value') }} as converts_unevenly,
        first_at < valid_from or last_at >= valid_to as changes_gpu
    from {{ ref('int_rolled_spellings') }} as spellings
    {{ join_spelled_series('spellings') }}
),

spelled_readings as (
    select
        *
        {%- for end in ('min', 'max', 'first', 'last') %},
        {{ as_reading('converted_' ~ end) }} as {{ end }}_reading
        {%- endfor %}
    from spelled
),

unsorted as (
    select
        series_id,
        day,
        min(span_id) as span_id,
        sum(case when min_reading is null then 0 else samples end)::bigint as samples,
        sum(case when min_reading is null then samples else 0 end)::bigint as blank_samples,
        min(min_reading) as min_value,
        max(max_reading) as max_value,
        sum(case when min_reading < max_reading then converted_total else min_reading * samples end) as total_value,
        min_by(first_reading, first_at) as first_reading,
        max_by(last_reading, last_at) as last_reading,
        min(first_at) as first_at,
        max(last_at) as last_at,
        {{ sum_of_hashes('times') }} as times,
        bool_and(kind is not distinct from 'gauge') as is_gauge,
        bool_or(
            changes_gpu or stated_values not in (0, samples)
            or varies and (converts_unevenly or min_reading is null or max_reading is null)
        ) as is_mixed
    from spelled_readings
    group by series_id, day
),

-- Sorting is the costly part. Series scraped together share their times, so only one is searched for gaps,
-- and only a count that has moved needs its values in order.
as_read as (
    select
        *,
        min(series_id) over (partition by day, times, samples, blank_samples) as timed_like,
        min_value < max_value and not is_gauge as has_moved
    from unsorted
    where is_mixed is not true
),

to_sort as (
    select * from {{ ref('int_telemetry_series') }}
    where series_id in (select series_id from as_read where has_moved or timed_like = series_id)
),

sorted as (
    select series_id, ts::date as day, {{ in_order }}, bool_or(ts = earlier_at) as has_repeats
    from (
        select series_id, ts, value, {{ in_turn }}
        from ({{ readings_of('to_sort') }}) as readings
        window in_turn as (partition by series_id, ts::date order by ts)
    ) as stepped
    group by series_id, ts::date
),

plain as (
    select
        as_read.*,
        total_value / nullif(samples, 0) as mean_value,
        case when samples > 0 then first_at end as first_read_at,
        case when samples > 0 then last_at end as last_read_at,
        case when has_moved then own.increase when samples > 1 then 0 end as increase,
        case when has_moved then own.drops else 0 end as drops,
        case when has_moved then own.bits_seen else floor(min_value)::bigint end as bits_seen,
        alike.longest_gap_s,
        alike.has_repeats
    from as_read
    inner join sorted as alike on alike.series_id = as_read.timed_like and alike.day = as_read.day
    left join sorted as own on own.series_id = as_read.series_id and own.day = as_read.day
),

unclean as (
    select series_id from unsorted where is_mixed
    union
    select series_id from plain where has_repeats or (samples > 0 and blank_samples > 0)
    union
    select series_id from {{ ref('int_telemetry_readings') }} where is_snapshot and is_counter
),

to_clean as (
    select * from {{ ref('int_telemetry_series') }} where series_id in (select series_id from unclean)
),

-- MIG instances, jobs, pods, old and new names and overlapping files all repeat one reading.
moments as (
    select
        series_id,
        ts,
        max(value) as value,
        min(span_id) as span_id,
        bool_or(is_counter) as is_counter,
        bool_and(is_snapshot) as is_snapshot
    from ({{ readings_of('to_clean') }}) as readings
    group by series_id, ts
),

-- A snapshot's clock is not the scraper's. Out of step, its counter would read as a reset, and
-- the whole count as an increase. A real reset shows in the scraped samples around it.
out_of_step as (
    select series_id, ts
    from moments
    where series_id in (select series_id from moments where is_snapshot and is_counter)
    qualify is_snapshot and (
        value < max(case when not is_snapshot then value end)
            over (partition by series_id order by ts range between {{ skew }} preceding and current row)
        or value > min(case when not is_snapshot then value end)
            over (partition by series_id order by ts range between current row and {{ skew }} following)
    )
),

cleaned as (
    select
        ts::date as day,
        min(span_id) as span_id,
        count(value) as samples,
        count(*) - count(value) as blank_samples,
        min(value) as min_value,
        max(value) as max_value,
        avg(value) as mean_value,
        min_by(value, {{ read_at }}) as first_reading,
        max_by(value, {{ read_at }}) as last_reading,
        min({{ read_at }}) as first_read_at,
        max({{ read_at }}) as last_read_at,
        min(ts) as first_at,
        max(ts) as last_at,
        {{- in_order }}
    from (
        select series_id, span_id, ts, value, {{ in_turn }}
        from moments
        left join (select *, true as is_out from out_of_step) as strays using (series_id, ts)
        where is_out is null
        window in_turn as (partition by series_id, ts::date, value is null order by ts)
    ) as stepped
    group by series_id, ts::date
),

days as (
    select day, {{ columns }}
    from plain
    where not exists (select 1 from unclean where unclean.series_id = plain.series_id)
    union all
    select day, {{ columns }} from cleaned
)

select
    day,
    {{ series_anchor() }},
    samples, blank_samples,
    case when coalesce(spans.kind != 'gauge', true) then increase end as increase,
    case when coalesce(spans.kind != 'gauge', true) then drops end as drops,
    min_value, max_value, mean_value, first_reading, last_reading,
    first_read_at, last_read_at,
    case when spans.kind = 'bit_mask' then bits_seen end as bits_seen,
    first_at, last_at, longest_gap_s
from days
inner join {{ ref('int_telemetry_series') }} as spans using (span_id)
