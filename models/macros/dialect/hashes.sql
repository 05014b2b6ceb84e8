{# An aggregate that is the same for two groups with the same values. Values that come twice cancel out. #}
{% macro set_hash(value) %}{{ adapter.dispatch('set_hash', 'fleetgauge')(value) }}{% endmacro %}
{% macro default__set_hash(value) %}bit_xor(hash({{ value }})){% endmacro %}
{% macro spark__set_hash(value) %}bit_xor(xxhash64({{ value }})){% endmacro %}
