-- One row per line of overrides.csv.
select
    line,
    stated_id,
    action,
    value,
    author,
    decided_on,
    reason
from {{ source('raw', 'overrides') }}
