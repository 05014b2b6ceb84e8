{# What a workload's name says of it. `words` is words_of() the name, between two spaces. #}
{% macro is_rl(words) -%}
    {{ has_any_word(words, ['rl ', 'rlhf ', 'reinforcement']) }}
{%- endmacro %}

{% macro is_pretraining(words) -%}
    {{ has_any_word(words, ['pretrain', 'pre train']) }}
{%- endmacro %}

{% macro names_training(words) -%}
    ({{ is_rl(words) }} or {{ has_any_word(words, ['pretrain', 'posttrain', 'train', 'finetun', 'fine tun', 'sft ']) }})
{%- endmacro %}

{% macro names_other_work(words) -%}
    {{ has_any_word(words, ['eval', 'inference', 'serving']) }}
{%- endmacro %}
