-- One row per log file and node.
{{ kept_by('source_id', log_spans='source_id', stg_node_names=through('log_spans', 'stated_node', 'node')) }}

select
    spans.source_id,
    {{ named_cluster('spans') }} as cluster,
    names.node,
    min(spans.log) as log,
    min(spans.watched_from) as watched_from,
    max(spans.watched_to) as watched_to,
    min(spans.first_line_at) as first_line_at,
    max(spans.last_line_at) as last_line_at,
    sum(spans.lines)::bigint as lines,
    sum(spans.dropped_lines)::bigint as dropped_lines
from {{ source('raw', 'log_spans') }} as spans
{{ join_node_names('spans') }}
group by 1, 2, 3
