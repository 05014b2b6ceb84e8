-- One row per spelling of a node in logs, and sixteenth of the files. A new file reopens only its own.
{{ kept_by('sixteenth', log_spans='left(source_id, 1)') }}

select distinct cluster, node, left(source_id, 1) as sixteenth
from {{ source('raw', 'log_spans') }}
