{# The raw columns that name a series. Their values, as a file gives them, are its "spelling". #}
{% macro telemetry_spelling() %}
    {{ return(['cluster', 'node', 'gpu', 'gpu_uuid', 'pci_address', 'link', 'metric', 'labels']) }}
{% endmacro %}

{# Metrics whose rise is a fault, with its class. #}
{% macro fault_counters() %}
    {{ return({
        'ecc_uncorrectable_volatile': 'hbm', 'dram_uncorrectable_volatile': 'hbm', 'row_remap_failed': 'hbm',
        'sram_uncorrectable_volatile': 'gpu', 'gpu_lost': 'gpu',
    }) }}
{% endmacro %}

{# After a drop the counter began again at 0. A first sample is only a baseline. #}
{% macro counter_increase(earlier, later) -%}
    case when {{ later }} < {{ earlier }} then {{ later }} else {{ later }} - {{ earlier }} end
{%- endmacro %}

{#
    A roll-up is stored between builds, while a series' id and names can change. So it stores an
    anchor instead: the series' spelling and a time. Select this with int_telemetry_series as `spans`.
#}
{% macro series_anchor() -%}
    spans.spelling_key, greatest(spans.valid_from, day::timestamp) as anchor_at
{%- endmacro %}

{# Joins each row of a roll-up to the series that its anchor now identifies, as `series`. #}
{% macro join_anchored_series(rolled) -%}
    inner join {{ ref('int_telemetry_series') }} as series
        on series.spelling_key = {{ rolled }}.spelling_key
        and {{ rolled }}.anchor_at >= series.valid_from and {{ rolled }}.anchor_at < series.valid_to
{%- endmacro %}

{# Matches raw samples to a series. A function of the samples' columns would triple the join's time. #}
{% macro spells(samples, series) -%}
    {{ series }}.stated_node = {{ samples }}.node and {{ series }}.stated_metric = {{ samples }}.metric
    {%- for column in telemetry_spelling() if column not in ('node', 'metric') %}
        and nullif({{ series }}.stated_{{ column }}, '') is not distinct from {{ samples }}.{{ column }}
    {%- endfor %}
{%- endmacro %}

{# Joins each row of int_rolled_spellings to every series that had its spelling that day. #}
{% macro join_spelled_series(spellings) -%}
    inner join {{ ref('int_telemetry_series') }} as series
        on last_at >= valid_from and first_at < valid_to and {{ spells(spellings, 'series') }}
{%- endmacro %}

{#
    Whether a range holds one of DCGM's markers for "no value". Only the exact markers match, since a
    counter of nanoseconds passes the larger one after 39 hours.
#}
{% macro spans_a_marker(lowest, highest) -%}
    ({{ highest }} >= 2147483632 and {{ lowest }} <= 2147483635 or {{ highest }} >= 140737488355328 and {{ lowest }} <= 140737488355331)
{%- endmacro %}

{# A stated value in the vocabulary's unit, with int_telemetry_series as `series`. #}
{% macro converted(value) -%}
    case
        when {{ spans_a_marker(value, value) }} or not abs({{ value }}) < 9.2e18 then null
        when not series.is_packed_ber then {{ value }} / series.per_unit
        -- Four bits of coefficient over eight of negative exponent.
        when {{ value }} between 0 and 4095 and {{ value }} = floor({{ value }})
            then floor({{ value }} / 256) / power(10, {{ value }} % 256)
    end
{%- endmacro %}

{# A converted value, or null outside its series' `low` and `high`. A link with no errors reports a rate of 15e-255. #}
{% macro as_reading(value) -%}
    case when {{ value }} < low or {{ value }} > high then null when abs({{ value }}) < 1e-200 then 0 else {{ value }} end
{%- endmacro %}

{# The readings of some rows of int_telemetry_series. Filtering those first keeps the join small. #}
{% macro readings_of(spans) -%}
    select
        series_id, span_id, metric, ts,
        kind = 'counter' as is_counter,
        kind = 'last_code' as is_last_code,
        is_snapshot,
        {{ as_reading('converted_value') }} as value,
        source_id, source_line
    from (
        select
            series.*, samples.ts, samples.source_id, samples.source_line, sources.is_snapshot,
            {{ converted('samples.value') }} as converted_value
        from {{ source('raw', 'telemetry') }} as samples
        inner join {{ ref('stg_raw_sources') }} as sources on sources.source_id = samples.source_id
        inner join {{ spans }} as series
            on samples.ts >= series.valid_from and samples.ts < series.valid_to and {{ spells('samples', 'series') }}
    ) as matched
{%- endmacro %}
