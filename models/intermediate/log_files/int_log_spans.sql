-- One row per log file and spelling of a node. A host that is renamed within a file has two.
{{ config(meta={
    'partitioned_by': 'source_id',
    'partition_inputs': {
        'log_spans': 'source_id',
        'int_node_names': {'through': 'log_spans', 'column': 'stated_node', 'other_column': 'node'},
    },
}) }}

select
    spans.source_id,
    {{ named_cluster('spans') }} as cluster,
    names.node,
    spans.log,
    spans.watched_from,
    spans.watched_to,
    spans.first_line_at,
    spans.last_line_at,
    spans.lines,
    spans.dropped_lines
from {{ ref('stg_raw_log_spans') }} as spans
{{ join_node_names('spans') }}
