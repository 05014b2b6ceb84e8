{# The action named in a Slurm drain reason that `fleetgauge actions` wrote, else null. #}
{% macro advised_action(reason) -%}
    case
        {%- for action in ('return', 'retire', 'reset', 'reserve') %}
        when lower({{ reason }}) like 'fleetgauge: {{ action }}%' then '{{ action }}'
        {%- endfor %}
        when lower({{ reason }}) like 'fleetgauge:%' then 'drain'
    end
{%- endmacro %}
