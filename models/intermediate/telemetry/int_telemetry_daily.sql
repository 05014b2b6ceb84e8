-- One row per series and day.
{{ config(meta={
    'published_as': 'fct_telemetry_daily',
    'partitioned_by': 'day',
    'partition_inputs': {'int_rolled_series': 'day', 'int_series_days': 'day'},
}) }}

with stepped as (
    select
        rolled.*, days.earlier_reading, days.earlier_at,
        series.cluster, series.node, series.gpu, series.gpu_uuid, series.link, series.metric,
        series.labels, series.stated_metric, series.family, series.kind, series.unit, series.sticks_at
    from {{ ref('int_rolled_series') }} as rolled
    {{ join_anchored_series('rolled') }}
    inner join {{ ref('int_series_days') }} as days
        on days.day = rolled.day and days.span_id = series.span_id and days.anchor_at = rolled.anchor_at
),

-- What a counter gained since its last reading of an earlier day lands on this one.
joined as (
    select
        *,
        case
            when earlier_reading is null then increase
            else coalesce(increase, 0) + {{ counter_increase('earlier_reading', 'first_reading') }}
        end as whole_increase
    from stepped
)

select
    day,
    cluster,
    node,
    gpu,
    gpu_uuid,
    link,
    metric,
    labels,
    stated_metric as source_metric,
    family,
    kind,
    unit,
    samples,
    blank_samples,
    -- A counter that is stuck at its maximum can't show an increase.
    case
        when kind = 'counter' and not coalesce(whole_increase = 0 and last_reading = sticks_at, false)
            then whole_increase
    end as increase,
    case when kind = 'counter' then drops + case when first_reading < earlier_reading then 1 else 0 end end as resets,
    coalesce(last_reading = sticks_at, false) as is_saturated,
    min_value,
    max_value,
    case when kind in ('gauge', 'flag', 'unknown') then mean_value end as mean_value,
    last_reading as last_value,
    case when kind = 'bit_mask' then bits_seen end as bits_seen,
    first_at,
    last_at,
    greatest(longest_gap_s, {{ seconds_between('earlier_at', 'first_read_at') }}) as longest_gap_s
from joined
