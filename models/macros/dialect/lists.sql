{# In a select list, these turn one row into many. #}

{% macro each_item(items) %}{{ adapter.dispatch('each_item', 'fleetgauge')(items) }}{% endmacro %}
{% macro default__each_item(items) %}unnest({{ items }}){% endmacro %}
{% macro spark__each_item(items) %}explode({{ items }}){% endmacro %}

{# Both ends are included. Needs first <= last, or Spark counts down. #}
{% macro each_integer(first, last) %}{{ adapter.dispatch('each_integer', 'fleetgauge')(first, last) }}{% endmacro %}
{% macro default__each_integer(first, last) %}unnest(generate_series({{ first }}, {{ last }})){% endmacro %}
{% macro spark__each_integer(first, last) %}explode(sequence({{ first }}, {{ last }})){% endmacro %}

{% macro each_day(first_day, last_day) %}{{ adapter.dispatch('each_day', 'fleetgauge')(first_day, last_day) }}{% endmacro %}
{% macro default__each_day(first_day, last_day) -%}
    unnest(generate_series({{ first_day }}, {{ last_day }}, interval 1 day))::date
{%- endmacro %}
{% macro spark__each_day(first_day, last_day) %}explode(sequence({{ first_day }}, {{ last_day }})){% endmacro %}
