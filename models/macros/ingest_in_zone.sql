{# The command that reads a file in a zone so many hours ahead of UTC, quoted for the shell. Null with no path. #}
{% macro ingest_in_zone(path, hours) -%}
    {%- set half_hour_zones = {
        -3.5: 'America/St_Johns', -2.5: 'America/St_Johns', 3.5: 'Asia/Tehran', 4.5: 'Asia/Kabul', 5.5: 'Asia/Kolkata',
        6.5: 'Asia/Yangon', 9.5: 'Australia/Adelaide', 10.5: 'Australia/Adelaide',
    } -%}
    '`fleetgauge ingest ' || chr(39) || replace({{ path }}, chr(39), chr(39) || chr(92) || chr(39) || chr(39)) || chr(39)
        || ' --timezone ' || case
            {%- for offset, zone in half_hour_zones.items() %}
            when {{ hours }} = {{ offset }} then '{{ zone }}'
            {%- endfor %}
            -- Etc/GMT zones have the sign reversed.
            else 'Etc/GMT' || case when {{ hours }} > 0 then '-' else '+' end || floor(abs({{ hours }}))::bigint
        end || '`'
{%- endmacro %}
