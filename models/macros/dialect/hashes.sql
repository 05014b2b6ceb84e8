{# An aggregate that is the same for two groups with the same values, in any order. #}
{% macro sum_of_hashes(value) %}{{ adapter.dispatch('sum_of_hashes', 'fleetgauge')(value) }}{% endmacro %}
{% macro default__sum_of_hashes(value) %}sum(hash({{ value }})){% endmacro %}
{% macro spark__sum_of_hashes(value) %}sum(xxhash64({{ value }})::decimal(20)){% endmacro %}
