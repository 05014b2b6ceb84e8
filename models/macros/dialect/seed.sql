{# dbt-duckdb's version abridges this statement in dbt's events, so it could not be replayed. #}
{% macro duckdb__load_csv_rows(model, agate_table) %}
    {% set sql -%}
        copy {{ this.render() }} from '{{ adapter.get_seed_file_path(model) | replace("'", "''") }}' (format csv, header true, delimiter ',')
    {%- endset %}
    {% do adapter.add_query(sql) %}
    {{ return(sql) }}
{% endmacro %}
