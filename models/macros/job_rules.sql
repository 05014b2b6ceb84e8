{# Whether a job matches every pattern of a rule in the settings. `*` is a wildcard. #}
{% macro job_matches(rule) -%}
    true
    {%- for name, column in (('cluster', 'cluster'), ('partition', 'partition_name'), ('account', 'account'), ('name', 'job_name')) if rule[name] %}
        and {{ column }} like '{{ rule[name] | replace('_', '!_') | replace('*', '%') }}' escape '!'
    {%- endfor %}
{%- endmacro %}
