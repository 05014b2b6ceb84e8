-- One row per raw sample, in the vocabulary's unit. The value is null where it is no reading.
-- A view, for the models in rollups/ alone: any other would scan every sample in every build.
-- A filter on `metric` reaches the scan, where a join to the series does not.
{{ config(materialized='view') }}

with matched as (
    select
        series.*,
        samples.ts,
        samples.source_id,
        samples.source_line,
        sources.is_snapshot,
        -- DCGM's markers for no value, exactly: a nanosecond counter passes the second in 39 hours.
        case
            when samples.value between 2147483632 and 2147483635 then null
            when samples.value between 140737488355328 and 140737488355331 then null
            when abs(samples.value) < 9.2e18 then samples.value
        end as stated_value
    from {{ source('raw', 'telemetry') }} as samples
    inner join {{ ref('stg_sources') }} as sources on sources.source_id = samples.source_id
    inner join {{ ref('int_telemetry_series') }} as series
        on samples.ts >= series.valid_from and samples.ts < series.valid_to
        and series.stated_node = samples.node and series.stated_metric = samples.metric
        {#- A function on the samples' side would triple the time of this join. #}
        {%- for column in telemetry_spelling() if column not in ('node', 'metric') %}
        and nullif(series.stated_{{ column }}, '') is not distinct from samples.{{ column }}
        {%- endfor %}
),

converted as (
    select
        *,
        case
            when not is_packed_ber then stated_value / per_unit
            -- Four bits of coefficient over eight of negative exponent.
            when stated_value between 0 and 4095 and stated_value = floor(stated_value)
                then floor(stated_value / 256) / power(10, stated_value % 256)
        end as converted_value
    from matched
)

select
    series_id,
    span_id,
    metric,
    ts,
    kind = 'counter' as is_counter,
    kind = 'last_code' as is_last_code,
    is_snapshot,
    case
        when converted_value < low or converted_value > high then null
        -- A link with no errors reports a rate of 15e-255.
        when abs(converted_value) < 1e-200 then 0
        else converted_value
    end as value,
    source_id,
    source_line
from converted
