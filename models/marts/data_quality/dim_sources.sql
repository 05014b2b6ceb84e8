-- One row per ingested file.
select source_id, path, format, simulated, accepted_rows, rejected_rows
from {{ ref('stg_raw_sources') }}
