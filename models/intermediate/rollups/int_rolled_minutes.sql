-- One row per cluster and minute in which it was scraped.
{{ config(post_hook="{{ add_dropped_days() }}") }}

with clusters as (
    select span_id, dense_rank() over (order by cluster)::int as cluster_no from {{ ref('int_telemetry_series') }}
),

minutes as (
    select ts::date as day, date_trunc('minute', ts) as minute, min(span_id) as span_id
    from {{ ref('int_telemetry_readings') }}
    inner join clusters using (span_id)
    where not is_snapshot
    group by cluster_no, ts::date, date_trunc('minute', ts)
)

select day, {{ series_anchor() }}, minute
from minutes
inner join {{ ref('int_telemetry_series') }} as spans using (span_id)
