{# Whether `spaced`, which is words_of() between two spaces, has a word that starts with one of these. #}
{% macro has_any_word(spaced, starts) -%}
    ({% for start in starts %}{{ spaced }} like '% {{ start }}%'{{ ' or ' if not loop.last }}{% endfor %})
{%- endmacro %}
