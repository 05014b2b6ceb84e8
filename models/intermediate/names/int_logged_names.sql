-- One row per spelling of a node in logs, and sixteenth of the files. A new file reopens only its own.
{{ config(meta={
    'partitioned_by': 'sixteenth',
    'partition_inputs': {'log_spans': 'left(source_id, 1)'},
}) }}

select distinct cluster, node, left(source_id, 1) as sixteenth
from {{ ref('stg_raw_log_spans') }}
