-- One row per log file, cluster and kind of log.
{{ config(meta={
    'partitioned_by': 'source_id',
    'partition_inputs': {'int_log_spans': 'source_id'},
}) }}

select
    source_id, cluster, log,
    min(watched_from) as watched_from, max(watched_to) as watched_to, max(last_line_at) as last_line_at
from {{ ref('int_log_spans') }}
group by source_id, cluster, log
