{#
    The main schema is published. It holds the marts, the tables behind those that are views, the seed
    that stored macros read, and a workspace's own models. The rest is dropped after a build.
#}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {%- set is_own = node.resource_type == 'model' and node.original_file_path.startswith('models/') -%}
    {%- if is_own and node.config.materialized not in ('table', 'ephemeral') -%}
        {%- do exceptions.raise_compiler_error(
            node.original_file_path ~ " is materialized as " ~ node.config.materialized ~ "; use table or ephemeral."
        ) -%}
    {%- endif -%}
    {%- set is_mart = node.name.startswith(('dim_', 'fct_', 'mart_')) or 'published_as' in (node.config.meta or {}) -%}
    {%- if target.type == 'spark' or is_own or is_mart or node.name == 'poisson_limits' -%}
        {{ target.schema }}
    {%- else -%}
        drafting
    {%- endif -%}
{%- endmacro %}
