-- One row per change of a GPU's last-Xid gauge to a code.
{{ config(meta={'published_as': 'fct_xid_changes'}) }}

with moments as (
    select series.series_id, series.cluster, series.node, series.gpu, series.gpu_uuid, alarms.*
    from {{ ref('int_rolled_alarms') }} as alarms
    {{ join_anchored_series('alarms') }}
    where series.kind = 'last_code'
    qualify row_number() over (partition by series_id, ts order by value desc, source_id, source_line) = 1
),

changes as (
    select *, lag(value) over in_time as earlier_code, lag(ts) over in_time as earlier_at
    from moments
    window in_time as (partition by series_id order by ts)
    qualify value != 0 and value is distinct from earlier_code
)

select
    cluster,
    node,
    gpu,
    gpu_uuid,
    ts as seen_at,
    coalesce(earlier_at, scraped_at) as not_before,
    floor(value)::bigint as code,
    floor(earlier_code)::bigint as earlier_code,
    source_id,
    source_line
from changes
-- An exporter leaves the gauge out until there is a code. So a first code is new if the GPU was
-- being scraped just before. Otherwise it may be months old, and is only a baseline.
where coalesce(earlier_at, scraped_at) is not null
