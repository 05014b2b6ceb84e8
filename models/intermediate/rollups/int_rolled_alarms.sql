-- One row per reading of an Xid gauge or a fault counter that begins or ends a run of one value in a day.
-- The readings between add nothing. These are the ones that evidence cites.
{{ config(post_hook="{{ add_dropped_days() }}") }}

with spans as (
    select * from {{ ref('int_telemetry_series') }}
),

codes as (
    select series_id, span_id, ts, value, source_id, source_line
    from {{ ref('int_telemetry_readings') }}
    where is_last_code and value is not null
    qualify row_number() over (partition by series_id, ts order by value desc, source_id, source_line, span_id) = 1
),

counts as (
    select series_id, span_id, ts, value, source_id, source_line
    from {{ ref('int_telemetry_readings') }}
    where value is not null and not is_snapshot
        and span_id in (select span_id from spans where metric in ('{{ fault_counters() | join("', '") }}'))
),

edges as (
    select *, ts::date as day, lag(ts) over in_day is null as is_first
    from (select * from codes union all select * from counts) as readings
    window in_day as (partition by series_id, ts::date order by ts, value desc, source_id, source_line, span_id)
    qualify value is distinct from lag(value) over in_day or value is distinct from lead(value) over in_day
),

first_codes as (
    select edges.series_id, edges.ts, spans.cluster, spans.node, spans.gpu
    from edges
    inner join spans on spans.span_id = edges.span_id
    where edges.is_first and edges.value != 0 and spans.kind = 'last_code'
),

-- For a day's first code, when any metric of its GPU was scraped just before.
watched as (
    select first_codes.series_id, first_codes.ts, max(readings.ts) as scraped_at
    from first_codes
    inner join spans as siblings
        on siblings.cluster = first_codes.cluster and siblings.node = first_codes.node
        and siblings.gpu = first_codes.gpu
    inner join {{ ref('int_telemetry_readings') }} as readings on readings.span_id = siblings.span_id
    where not readings.is_snapshot
        and {{ seconds_between('readings.ts', 'first_codes.ts') }} between 1 and {{ var('telemetry_gap_minutes') }} * 60
    group by first_codes.series_id, first_codes.ts
)

select day, {{ series_anchor() }}, edges.ts, edges.value, watched.scraped_at, edges.source_id, edges.source_line
from edges
inner join spans on spans.span_id = edges.span_id
left join watched on watched.series_id = edges.series_id and watched.ts = edges.ts
