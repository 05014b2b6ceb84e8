-- One row per cluster and minute in which it was scraped.
{{ config(post_hook="{{ add_dropped_days() }}") }}

with snapped as (
    select distinct span_id, ts::date as day from {{ ref('int_telemetry_readings') }} where is_snapshot
),

-- Series that are scraped together share their times, so one shows the minutes of all.
telling as (
    select min(span_id) as span_id
    from {{ ref('int_rolled_spellings') }} as spellings
    {{ join_spelled_series('spellings') }}
    left join (select *, true as has_snapshot from snapped) as snapped using (span_id, day)
    group by
        series.cluster, day, times,
        case when has_snapshot or first_at < valid_from or last_at >= valid_to then span_id end
),

chosen as (
    select *, dense_rank() over (order by cluster)::int as cluster_no
    from {{ ref('int_telemetry_series') }}
    where span_id in (select span_id from telling)
),

minutes as (
    select ts::date as day, date_trunc('minute', ts) as minute, min(span_id) as span_id
    from ({{ readings_of('chosen') }}) as readings
    inner join (select span_id, cluster_no from chosen) as clusters using (span_id)
    where not is_snapshot
    group by cluster_no, ts::date, date_trunc('minute', ts)
)

select day, {{ series_anchor() }}, minute
from minutes
inner join {{ ref('int_telemetry_series') }} as spans using (span_id)
