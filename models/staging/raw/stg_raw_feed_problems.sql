-- One row per source that the last refresh found stale or broken.
select
    feed,
    problem
from {{ source('raw', 'feed_problems') }}
