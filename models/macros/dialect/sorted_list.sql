{# An aggregate: the texts in order, with `separator` between them. #}
{% macro sorted_list(text, separator) %}{{ adapter.dispatch('sorted_list', 'fleetgauge')(text, separator) }}{% endmacro %}
{% macro default__sorted_list(text, separator) %}string_agg({{ text }}, '{{ separator }}' order by {{ text }}){% endmacro %}
{% macro spark__sorted_list(text, separator) %}nullif(array_join(sort_array(collect_list({{ text }})), '{{ separator }}'), ''){% endmacro %}
