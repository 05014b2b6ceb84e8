-- One row per unit and spell, which a failure or the end of the observation closed.
select lifetime_id, cluster, unit, failed, duration_s, started_at, ended_at, source_id, source_line
from {{ ref('int_deduped_lifetimes') }}
