-- One row per line of catalogues/classes.csv.
select
    failure_class,
    owner
from {{ source('raw', 'class_catalogue') }}
