-- One row per line of a table of lifetimes.
select
    coalesce(cluster, 'default') as cluster,
    unit,
    failed,
    coalesce(duration_s, {{ seconds_between('started_at', 'coalesce(ended_at, observed_at)') }})
        as duration_s,
    started_at,
    ended_at,
    observed_at,
    attributes,
    source_id,
    source_line
from {{ source('raw', 'lifetimes') }}
