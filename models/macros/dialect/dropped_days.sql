{# Gives a roll-up the days whose samples retention has dropped. The runner lays out both relations. #}
{% macro add_dropped_days() %}
    {% if target.type == 'duckdb' %}
        delete from {{ this }} where day < (select dropped_before from raw.retention);
        insert into {{ this }} by name from raw.dropped_{{ this.name }}
    {% endif %}
{% endmacro %}
