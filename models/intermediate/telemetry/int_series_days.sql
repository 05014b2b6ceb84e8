-- One row per series and day: which row of the roll-up to use, and the last reading of an earlier day.
-- Two series of a day whose samples are dropped may later prove to be one. The one with more samples is used.
with days as (
    select
        series.series_id, series.span_id, rolled.day, rolled.anchor_at, rolled.samples, rolled.last_reading,
        rolled.last_read_at
    from {{ ref('int_rolled_series') }} as rolled
    {{ join_anchored_series('rolled') }}
    qualify row_number() over (
        partition by series.series_id order by rolled.day, rolled.samples desc, rolled.spelling_key, rolled.anchor_at
    ) = rank() over (partition by series.series_id order by rolled.day)
)

select
    day,
    span_id,
    anchor_at,
    lag(last_reading) over read_days as earlier_reading,
    lag(last_read_at) over read_days as earlier_at
from days
window read_days as (partition by series_id, samples = 0 order by day)
