{# An aggregate that is the same for two groups with the same values, in any order. #}
{% macro sum_of_hashes(value) -%}
    (sum({{ adapter.dispatch('wide_hash', 'fleetgauge')(value) }}) % 9223372036854775807)::bigint
{%- endmacro %}
{# Hashed twice, since DuckDB only XORs in the last column, and sums of that collide. #}
{% macro default__wide_hash(value) %}hash(hash({{ value }})){% endmacro %}
{% macro spark__wide_hash(value) %}xxhash64({{ value }})::decimal(20){% endmacro %}
