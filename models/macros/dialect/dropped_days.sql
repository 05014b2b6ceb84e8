{# Gives a roll-up the days whose samples retention has dropped. The runner lays out both relations. #}
{% macro add_dropped_days() %}
    {% if target.type == 'duckdb' %}
        delete from {{ this }} where day < (select dropped_before from raw.retention);
        insert into {{ this }} by name from raw.dropped_{{ this.name }}
    {% endif %}
{% endmacro %}

{# After a build by a plan, the roll-ups are views of another file, which a workspace's own models need too. #}
{% macro attach_rollups() %}
    {% if env_var('FLEETGAUGE_ROLLUPS', '') %}attach if not exists {{ env_var('FLEETGAUGE_ROLLUPS') }} as kept (read_only){% endif %}
{% endmacro %}
