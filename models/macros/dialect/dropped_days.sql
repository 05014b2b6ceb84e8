{# Adds to a roll-up its archived rows, for the days whose samples retention has deleted. #}
{% macro add_dropped_days() %}
    {% if target.type == 'duckdb' %}
        delete from {{ this }} where day < (select dropped_before from raw.retention);
        insert into {{ this }} by name from raw.dropped_{{ this.name }}
    {% endif %}
{% endmacro %}

{# After a replayed build the roll-ups are views of another file. This attaches it for dbt. #}
{% macro attach_rollups() %}
    {% if env_var('FLEETGAUGE_ROLLUPS', '') %}attach if not exists {{ env_var('FLEETGAUGE_ROLLUPS') }} as rolled_up (read_only){% endif %}
{% endmacro %}
