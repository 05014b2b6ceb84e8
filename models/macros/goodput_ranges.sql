{# The goodput estimate's assumptions, as (best, likely, worst), for when no log calibrates them. #}
{% macro default_assumptions() %}
    {% set startup_s, interval_s = var('startup_minutes') * 60, var('checkpoint_interval_minutes') * 60 %}
    {{ return({
        'startup_s': (startup_s / 5, startup_s, startup_s * 4),
        'unsaved_s': (0, interval_s / 2, interval_s),
        'unsaved_at_limit_s': (0, 0, interval_s / 2),
        'hang_s': (0, 0, 1800),
        'exit_s': (0, 0, 120),
        'checkpoint_share': (0, 0, 0.05),
        'slowdown_share': (0, 0, 0.05),
        'other_share': (0, 0, 0.02),
    }) }}
{% endmacro %}

{#
    The columns that bound the productive share of a ledger row, each mapped to the set of
    assumptions that gives it. The first two bound one run. The `mean_` ones bound the total of many
    runs, where chance differences cancel out.
#}
{% macro share_bounds() %}
    {{ return({
        'low_share': 'worst', 'high_share': 'best', 'mean_low_share': 'mean_worst', 'mean_high_share': 'mean_best',
    }) }}
{% endmacro %}

{# The weighted mean of each of those columns. #}
{% macro summed_share_bounds(weight) -%}
    {%- for bound in share_bounds() %}
    (sum({{ bound }} * {{ weight }}) / nullif(sum({{ weight }}), 0))::double as {{ bound }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}
