-- One row per line of catalogues/peaks.csv.
select
    platform,
    precision,
    dense_tflops,
    source
from {{ source('raw', 'peak_catalogue') }}
