{# The raw columns that spell a series. #}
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
    A roll-up outlives its build, and may outlive its samples. So it holds no id or name of a series,
    but a spelling and a time at which that spelling meant it. Select this with int_telemetry_series as `spans`.
#}
{% macro series_anchor() -%}
    spans.spelling_key, greatest(spans.valid_from, day::timestamp) as anchor_at
{%- endmacro %}

{# Joins `series`: what the anchor of each row of a roll-up means now. #}
{% macro join_anchored_series(rolled) -%}
    inner join {{ ref('int_telemetry_series') }} as series
        on series.spelling_key = {{ rolled }}.spelling_key
        and {{ rolled }}.anchor_at >= series.valid_from and {{ rolled }}.anchor_at < series.valid_to
{%- endmacro %}
