-- One row per series and day, from that day's samples. What crosses midnight is left to the mart.
{{ config(post_hook="{{ add_dropped_days() }}") }}
{% set skew = 'interval 10 minutes' %}
{% set read_at = 'case when value is not null then ts end' %}
{% set in_any_order %}
        series_id,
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
        bit_or(floor(value)::bigint) as bits_seen,
        min(ts) as first_at,
        max(ts) as last_at
{%- endset %}
{% set in_order %}
        sum({{ counter_increase('earlier_value', 'value') }}) as increase,
        sum(case when value < earlier_value then 1 else 0 end)::bigint as drops,
        max({{ seconds_between('earlier_at', read_at) }}) as longest_gap_s
{%- endset %}
{% set in_turn = 'lag(value) over in_turn as earlier_value, lag(ts) over in_turn as earlier_at' %}
{% set columns = 'span_id, samples, blank_samples, min_value, max_value, mean_value, first_reading, last_reading,
    first_read_at, last_read_at, bits_seen, first_at, last_at' %}

with unsorted as (
    select {{ in_any_order }}, {{ sum_of_hashes('ts') }} as times, bool_or(is_snapshot and is_counter) as has_stray
    from {{ ref('int_telemetry_readings') }}
    group by series_id, ts::date
),

-- Sorting is the dear part. Series that are scraped together share their times, so one shows the gaps of all,
-- and only a count that has moved needs its values in order.
as_read as (
    select
        unsorted.*,
        min(unsorted.series_id) over (partition by day, times, samples, blank_samples) as timed_like,
        min_value < max_value and spans.kind is distinct from 'gauge' as has_moved
    from unsorted
    inner join {{ ref('int_telemetry_series') }} as spans on spans.span_id = unsorted.span_id
),

sorted as (
    select series_id, ts::date as day, {{ in_order }}, bool_or(ts = earlier_at) as has_repeats
    from (
        select series_id, ts, value, {{ in_turn }}
        from {{ ref('int_telemetry_readings') }}
        where series_id in (select series_id from as_read where has_moved or timed_like = series_id)
        window in_turn as (partition by series_id, ts::date order by ts)
    ) as stepped
    group by series_id, ts::date
),

plain as (
    select
        as_read.*,
        case when has_moved then own.increase when samples > 1 then 0 end as increase,
        case when has_moved then own.drops else 0 end as drops,
        alike.longest_gap_s,
        alike.has_repeats
    from as_read
    inner join sorted as alike on alike.series_id = as_read.timed_like and alike.day = as_read.day
    left join sorted as own on own.series_id = as_read.series_id and own.day = as_read.day
),

unclean as (
    select distinct series_id from plain where has_repeats or has_stray or (samples > 0 and blank_samples > 0)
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
    from {{ ref('int_telemetry_readings') }}
    inner join unclean using (series_id)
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
    select {{ in_any_order }}, {{ in_order }}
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
    select day, {{ columns }}, increase, drops, longest_gap_s
    from plain
    where not exists (select 1 from unclean where unclean.series_id = plain.series_id)
    union all
    select day, {{ columns }}, increase, drops, longest_gap_s from cleaned
)

select
    day,
    {{ series_anchor() }},
    samples, blank_samples,
    case when spans.kind is distinct from 'gauge' then increase end as increase,
    case when spans.kind is distinct from 'gauge' then drops end as drops,
    min_value, max_value, mean_value, first_reading, last_reading,
    first_read_at, last_read_at, bits_seen, first_at, last_at, longest_gap_s
from days
inner join {{ ref('int_telemetry_series') }} as spans using (span_id)
