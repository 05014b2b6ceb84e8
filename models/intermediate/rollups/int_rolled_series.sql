-- One row per series and day, from that day's samples. What crosses midnight is left to the mart.
{{ config(post_hook="{{ add_dropped_days() }}") }}
{% set skew = 'interval 10 minutes' %}

-- MIG instances, jobs, pods, old and new names and overlapping files all repeat one reading.
with moments as (
    select
        series_id,
        ts,
        max(value) as value,
        min(span_id) as span_id,
        bool_or(is_counter) as is_counter,
        bool_and(is_snapshot) as is_snapshot
    from {{ ref('int_telemetry_readings') }}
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

stepped as (
    select
        moments.*,
        case when value is not null then moments.ts end as read_at,
        lag(value) over readings as earlier_value,
        lag(moments.ts) over readings as earlier_at
    from moments
    left join out_of_step on out_of_step.series_id = moments.series_id and out_of_step.ts = moments.ts
    where out_of_step.ts is null
    window readings as (partition by moments.series_id, moments.ts::date, value is null order by moments.ts)
),

days as (
    select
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
        max({{ seconds_between('earlier_at', 'read_at') }}) as longest_gap_s
    from stepped
    group by series_id, ts::date
)

select
    day,
    {{ series_anchor() }},
    samples, blank_samples, increase, drops, min_value, max_value, mean_value, first_reading, last_reading,
    first_read_at, last_read_at, bits_seen, first_at, last_at, longest_gap_s
from days
inner join {{ ref('int_telemetry_series') }} as spans using (span_id)
