{# The columns that identify a row. Put first the one that tells new rows from old. #}
{% test grain(model, key) %}
    {{ kept_by(key[0], **{model.identifier: key[0]}) }}
    select {{ key | join(', ') }}
    from {{ model }}
    group by {{ key | join(', ') }}
    having count(*) > 1
{% endtest %}
