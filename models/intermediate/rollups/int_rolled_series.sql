-- One row per series and day, from that day's samples. What crosses midnight is left to the mart.
{{ config(post_hook="{{ add_dropped_days() }}") }}
{% set skew = 'interval 10 minutes' %}
{% set totals %}
        series_id,
        ts::date as day,
        min(span_id) as span_id,
        count(value) as samples,
        count(*) - count(value) as blank_samples,
        sum({{ counter_increase('earlier_value', 'value') }}) as increase,
        sum(case when value < earlier_value then 1 else 0 end)::bigint as drops,
        min(value) as min_value,
        max(value) as max_value,
        avg(value) as mean_value,
        min_by(value, read_at) as first_reading,
        max_by(value, read_at) as last_reading,
        min(read_at) as first_read_at,
        max(read_at) as last_read_at,
        bit_or(floor(value)::bigint) as bits_seen,
        min(ts) as first_at,
        max(ts) as last_at,
        max({{ seconds_between('earlier_at', 'read_at') }}) as longest_gap_s,
        bool_or(coalesce(ts = earlier_at, false) or is_stray) or count(value) not in (0, count(*)) as needs_cleaning
{%- endset %}
{% set in_turn %}
            case when value is not null then ts end as read_at,
            lag(value) over in_turn as earlier_value,
            lag(ts) over in_turn as earlier_at
{%- endset %}

-- Most series have no repeat, blank or snapshot among their samples, and so need only this one sort.
with as_read as (
    select {{ totals }}
    from (
        select series_id, span_id, ts, value, is_snapshot and is_counter as is_stray, {{ in_turn }}
        from {{ ref('int_telemetry_readings') }}
        window in_turn as (partition by series_id, ts::date order by ts)
    ) as stepped
    group by series_id, ts::date
),

unclean as (
    select distinct series_id from as_read where needs_cleaning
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
    select {{ totals }}
    from (
        select series_id, span_id, ts, value, false as is_stray, {{ in_turn }}
        from moments
        left join (select *, true as is_out from out_of_step) as strays using (series_id, ts)
        where is_out is null
        window in_turn as (partition by series_id, ts::date, value is null order by ts)
    ) as stepped
    group by series_id, ts::date
),

days as (
    select as_read.*
    from as_read
    left join unclean on unclean.series_id = as_read.series_id
    where unclean.series_id is null
    union all
    select * from cleaned
)

select
    day,
    {{ series_anchor() }},
    samples, blank_samples, increase, drops, min_value, max_value, mean_value, first_reading, last_reading,
    first_read_at, last_read_at, bits_seen, first_at, last_at, longest_gap_s
from days
inner join {{ ref('int_telemetry_series') }} as spans using (span_id)
