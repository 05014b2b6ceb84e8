{# No two rows share these columns. List first the one that best tells new rows from old. #}
{% test grain(model, key) %}
    {{ config(meta={'partitioned_by': key[0]}) }}
    select {{ key | join(', ') }}
    from {{ model }}
    group by {{ key | join(', ') }}
    having count(*) > 1
{% endtest %}
