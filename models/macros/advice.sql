{# The action in a reason that `actions` wrote, as Slurm gives it back. Null for any other reason. #}
{% macro advised_action(reason) -%}
    case
        {%- for action in ('return', 'retire', 'reset', 'reserve') %}
        when lower({{ reason }}) like 'fleetgauge: {{ action }}%' then '{{ action }}'
        {%- endfor %}
        when lower({{ reason }}) like 'fleetgauge:%' then 'drain'
    end
{%- endmacro %}
