-- One row per day and spelling of a series in the raw samples, with totals of their unconverted values.
-- For most series, this is the only pass over their samples.
{{ config(post_hook="{{ add_dropped_days() }}") }}

select
    ts::date as day,
    {{ telemetry_spelling() | join(', ') }},
    count(*) as samples,
    count(value) as stated_values,
    min(value) as min_value,
    max(value) as max_value,
    sum(value) as total_value,
    min_by(value, ts) as first_value,
    max_by(value, ts) as last_value,
    min(ts) as first_at,
    max(ts) as last_at,
    {{ sum_of_hashes('ts') }} as times
from {{ source('raw', 'telemetry') }}
group by ts::date, {{ telemetry_spelling() | join(', ') }}
