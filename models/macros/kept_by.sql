{#
    Declares that a model's rows for one value of `key` come only from its inputs' rows for that value. A large
    build then keeps the model, and runs it for the values that have changed. Each other argument names an input
    and says which value its rows bear on. A change to an input that is not named builds the model whole.
    With a constant for a key, the model is run only when the rows that it reads have changed.
    These are DuckDB's expressions, and only warehouse/kept_rows reads them.
#}
{% macro kept_by(key) %}/* kept_by {{ tojson({'key': key, 'inputs': kwargs}) }} */{% endmacro %}

{# An input's row bears on whatever the rows of another named input do, whose `other_column` has its `column`. #}
{% macro through(other_input, column, other_column=none) %}
    {{ return({'through': other_input, 'column': column, 'other_column': other_column or column}) }}
{% endmacro %}

{# For a key that is a day: an input's row bears on each day that it overlaps, and only by the part within it. #}
{% macro spanning(start, end) %}
    {{ return({'start': start, 'end': end}) }}
{% endmacro %}
