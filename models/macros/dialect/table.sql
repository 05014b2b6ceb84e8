{# Creates the table in place. A build writes a new file, so dbt's swap via a backup is needless. #}
{% materialization table, adapter='duckdb' %}
    {% set table = this.incorporate(type='table') %}
    {% do drop_relation_if_exists(load_cached_relation(this)) %}
    {{ run_hooks(pre_hooks) }}
    {% call statement('main') %}{{ create_table_as(false, table, compiled_code) }}{% endcall %}
    {{ run_hooks(post_hooks) }}
    {% do persist_docs(table, model) %}
    {% do adapter.commit() %}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}

{# The same for a view. #}
{% materialization view, adapter='duckdb' %}
    {% set view = this.incorporate(type='view') %}
    {% do drop_relation_if_exists(load_cached_relation(this)) %}
    {% call statement('main') %}{{ create_view_as(view, compiled_code) }}{% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [view]}) }}
{% endmaterialization %}
