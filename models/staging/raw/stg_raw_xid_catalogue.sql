-- One row per line of catalogues/xids.csv.
select
    kind,
    code,
    failure_class,
    application,
    kills_job,
    follow_on,
    description
from {{ source('raw', 'xid_catalogue') }}
