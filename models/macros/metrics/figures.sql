{#
    The rates and their 95% intervals, for each row of `totals`, which has gpu_hours, interruptions,
    incident_squares and dispersion. `columns` is what to select before them.

    The interval is a Poisson one on a reduced count. Where incidents hit several jobs,
    N interruptions are worth only N² ÷ Σ(size²) independent ones. Bursts divide that again, by the
    dispersion.
#}
{% macro with_rates(totals, limits, columns) -%}
    select
        {{ columns }},
        nullif(gpu_hours, 0) / nullif(interruptions, 0) as mtbi_gpu_hours,
        nullif(gpu_hours, 0) / most_interruptions as mtbi_low,
        nullif(gpu_hours, 0) / nullif(fewest_interruptions, 0) as mtbi_high,
        -- Too few GPU-hours can't be scaled up to a day of 8,192 GPUs.
        case when gpu_hours >= {{ var('min_gpu_hours') }} then {{ per_8k_per_day('interruptions', 'gpu_hours') }} end as per_8k_per_day,
        {{ per_8k_per_day('fewest_interruptions', 'gpu_hours') }} as per_8k_low,
        {{ per_8k_per_day('most_interruptions', 'gpu_hours') }} as per_8k_high
    from ({{ with_limits(
        totals, limits, 'interruptions', 'dispersion * coalesce(incident_squares / nullif(interruptions, 0), 1)'
    ) }}) as bounded
{%- endmacro %}

{# The rows of `totals`, with fewest_ and most_`count`: the 95% limits of a count whose variance is `spread` times its mean. #}
{% macro with_limits(totals, limits, count, spread) -%}
    {%- set events = count ~ '_events' %}
    {%- set step = '(' ~ events ~ ' * 10 - tenths) / (next_tenths - tenths)' -%}
    select
        sized.*,
        -- Beyond the seed's table, the Wilson-Hilferty approximation is within 0.1%.
        {{ count }}_spread * coalesce(limits.low + {{ step }} * (next_low - limits.low), {{ wilson_hilferty(events, '-') }})
            as fewest_{{ count }},
        {{ count }}_spread * coalesce(
            limits.high + {{ step }} * (next_high - limits.high), {{ wilson_hilferty('(' ~ events ~ ' + 1)', '+') }}
        ) as most_{{ count }}
    from (select *, {{ spread }} as {{ count }}_spread, {{ count }} / ({{ spread }}) as {{ events }} from {{ totals }}) as sized
    left join (
        select *{% for column in ['tenths', 'low', 'high'] %}, lead({{ column }}) over (order by tenths) as next_{{ column }}{% endfor %}
        from {{ limits }}
    ) as limits on limits.tenths = case when {{ events }} < 1 then 0 else least(floor({{ events }} * 10), case when {{ events }} <= 20 then 199 end) end
{%- endmacro %}

{# A count's dispersion over `days`, from mart_burstiness. It grows, as bursts can outlast a week. #}
{% macro dispersion_over(days) -%}
    (week_dispersion + (long_dispersion - week_dispersion) * greatest(1 - 7e0 / {{ days }}, 0))
{%- endmacro %}

{# The clusters' mean dispersion, weighted by their counts of events. #}
{% macro pooled_dispersion(count='interruptions') -%}
    coalesce(sum({{ count }} * dispersion) / nullif(sum({{ count }}), 0), max(dispersion))
{%- endmacro %}

{% macro wilson_hilferty(events, sign) -%}
    {{ events }} * pow(
        1 - 1 / (9 * nullif({{ events }}, 0)) {{ sign }} 1.959963984540054e0 / (3 * sqrt(nullif({{ events }}, 0))), 3
    )
{%- endmacro %}

{% macro per_8k_per_day(interruptions, gpu_hours) -%}
    8192e0 * 24 * {{ interruptions }} / nullif({{ gpu_hours }}, 0)
{%- endmacro %}

{# Both sums are null for a cluster with no record of outages, so it drops out of the ratio. #}
{% macro availability() -%}
    in_service_gpu_hours / nullif(in_service_gpu_hours + down_gpu_hours, 0)
{%- endmacro %}
