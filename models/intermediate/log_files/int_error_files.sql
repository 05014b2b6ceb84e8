-- One row per log file and node with an error in it, and when that node's lines there begin and end.
{{ config(meta={
    'partitioned_by': 'source_id',
    'partition_inputs': {
        'gpu_errors': 'source_id',
        'int_log_spans': 'source_id',
        'int_node_names': {'through': 'gpu_errors', 'column': 'stated_node', 'other_column': 'node'},
    },
}) }}

with erring as (
    select distinct errors.source_id, names.cluster, names.node
    from {{ ref('stg_raw_gpu_errors') }} as errors
    {{ join_node_names('errors') }}
)

select source_id, cluster, node, min(first_line_at) as first_line_at, max(last_line_at) as last_line_at
from {{ ref('int_log_spans') }}
inner join erring using (source_id, cluster, node)
group by source_id, cluster, node
