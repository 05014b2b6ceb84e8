-- One row per node, kind of log, and unbroken stretch of the files that began in one week.
{{ kept_by('week', stg_log_spans=week_of('watched_from')) }}

with spans as (
    select cluster, node, log, {{ week_of('watched_from') }} as week, watched_from, watched_to, last_line_at, 1 as files
    from {{ ref('stg_log_spans') }}
    where watched_from is not null
)

{{ log_stretches('spans', 'cluster, node, log, week') }}
