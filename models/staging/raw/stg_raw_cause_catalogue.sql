-- One row per line of catalogues/causes.csv.
select
    line,
    phrase,
    failure_class,
    planned
from {{ source('raw', 'cause_catalogue') }}
