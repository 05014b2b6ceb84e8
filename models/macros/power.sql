{# Each counter of throttled time, with its cause. Counters with the same cause overlap. #}
{% macro throttle_counters() %}
    {{ return({
        'power_throttle_s': 'power_cap', 'sw_power_cap_s': 'power_cap', 'hw_power_brake_s': 'power_brake',
        'thermal_throttle_s': 'thermal', 'sw_thermal_slowdown_s': 'thermal', 'hw_thermal_slowdown_s': 'thermal',
    }) }}
{% endmacro %}

{# No GPU is throttled for longer than it was watched, so a counter that says so is in another unit. #}
{% macro fits_in(throttled_s, observed_s) %}({{ throttled_s }} <= {{ observed_s }} * 1.1 + 60){% endmacro %}
