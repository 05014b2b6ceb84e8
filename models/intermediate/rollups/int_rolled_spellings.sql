-- One row per day and spelling of a series in the raw samples.
{{ config(post_hook="{{ add_dropped_days() }}") }}

select distinct ts::date as day, {{ telemetry_spelling() | join(', ') }}
from {{ source('raw', 'telemetry') }}
