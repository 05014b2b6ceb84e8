{#
    A build on Spark starts from an empty schema, whose Parquet files DuckDB then reads. This casts to
    the contract's types in place of dbt-spark's check, which would plan each query twice.
#}
{% materialization table, adapter='spark' %}
    {% set published_as = model.config.meta.get('published_as') %}
    {% set contracted = graph.nodes['model.fleetgauge.' ~ published_as] if published_as else model %}
    {% call statement('main') %}
        create table {{ this }} using parquet as
        {% if contracted.config.contract.enforced %}
            select
                {%- for name, column in contracted.columns.items() %}
                cast({{ name }} as {{ column.data_type }}) as {{ name }}{{ ',' if not loop.last }}
                {%- endfor %}
            from ({{ compiled_code }}
            )
        {% else %}
            {{ compiled_code }}
        {% endif %}
    {% endcall %}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}

{# The table behind a mart's view has the contract's types already. #}
{% materialization view, adapter='spark' %}
    {% call statement('main') %}create view {{ this }} as {{ compiled_code }}{% endcall %}
    {{ return({'relations': [this.incorporate(type='view')]}) }}
{% endmaterialization %}

{# dbt-spark's version breaks on an apostrophe, and reads an empty cell as the text None. #}
{% materialization seed, adapter='spark' %}
    {% set rows = load_agate_table() %}
    {% do store_result('agate_table', response='OK', agate_table=rows) %}
    {% call statement('main') %}
        create table {{ this }} using parquet as
        select
            {%- for name in rows.column_names %}
            cast({{ name }} as {{ config.get('column_types', {}).get(name, 'string') }}) as {{ name }}{{ ',' if not loop.last }}
            {%- endfor %}
        from values
            {%- for row in rows %}
            ({% for cell in row %}{{ spark_literal(cell) }}{{ ', ' if not loop.last }}{% endfor %}){{ ',' if not loop.last }}
            {%- endfor %}
            as cells({{ rows.column_names | join(', ') }})
    {% endcall %}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}

{% macro spark_literal(value) -%}
    {%- if value is none %}null{% else %}'{{ value | string | replace('\\', '\\\\') | replace("'", "\\'") }}'{% endif -%}
{%- endmacro %}
