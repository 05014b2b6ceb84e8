{#
    Aggregates rows of fct_exposure, joined to `clusters`, into GPU-hours of each kind. `hours` is
    how much of a span falls in the period. Excluded blind spots add no hours.
#}
{% macro exposure_sums(hours) -%}
    {%- set chosen = 'spans.is_counted' -%}
    {{ basis_hours(hours, chosen) }} as gpu_hours,
    case when clusters.has_availability then {{ in_service_hours(hours, chosen) }} end as in_service_gpu_hours,
    case when clusters.has_availability and {{ kind_hours('maybe_down', hours, chosen) }} = 0 then {{ kind_hours('down', hours, chosen) }} end
        as down_gpu_hours
{%- endmacro %}

{# An outage of unknown length leaves every total that includes it unknown. #}
{% macro total_down_gpu_hours() -%}
    case when count(down_gpu_hours) = count(in_service_gpu_hours) then sum(down_gpu_hours) end
{%- endmacro %}

{% macro watch_sums(hours) -%}
    {{ basis_hours(hours, 'not spans.is_watched') }} as unwatched_gpu_hours,
    {{ basis_hours(hours, 'not spans.is_counted') }} as left_out_gpu_hours
{%- endmacro %}

{% macro basis_hours(hours, chosen) -%}
    case clusters.basis
        when 'allocated' then {{ kind_hours('allocated', hours, chosen) }}
        when 'in_service' then {{ in_service_hours(hours, chosen) }}
    end
{%- endmacro %}

{% macro in_service_hours(hours, chosen) -%}
    greatest({{ kind_hours('installed', hours, chosen) }} - {{ kind_hours('down', hours, chosen) }}, 0)
{%- endmacro %}

{% macro kind_hours(kind, hours, chosen) -%}
    coalesce(sum(gpus * {{ hours }}) filter (where kind = '{{ kind }}' and {{ chosen }}), 0)
{%- endmacro %}

{# How many hours of a span fall between two times. It must overlap them. #}
{% macro hours_within(span, from_time, to_time) -%}
    {{ seconds_between(
        'greatest(' ~ span ~ '.started_at, ' ~ from_time ~ ')',
        'least(' ~ span ~ '.ended_at, ' ~ to_time ~ ')'
    ) }} / 3600
{%- endmacro %}

{#
    Counts interruptions by `keys`. An incident's size is taken per day, so that days add up to
    any period.
#}
{% macro interruption_counts(interruptions, keys) -%}
    select {{ keys }}, sum(size)::bigint as interruptions, sum(size * size)::bigint as incident_squares
    from (
        select {{ keys }}, count(*) as size
        from {{ interruptions }}
        group by {{ keys }}, incident_id, occurred_at::date
    ) as incidents
    group by {{ keys }}
{%- endmacro %}

{# Counts by `keys` the incidents whose first interruption is there, and finds the largest. #}
{% macro incident_counts(interruptions, keys) -%}
    select {{ keys }}, count(*) as incidents, max(size) as largest_incident
    from (
        select *, count(*) over (partition by incident_id) as size
        from {{ interruptions }}
        qualify row_number() over (partition by incident_id order by occurred_at, interruption_id) = 1
    ) as firsts
    group by {{ keys }}
{%- endmacro %}

{# Rolls rows of mart_reliability_daily up. Rates are then ratios of these sums. #}
{% macro reliability_sums() -%}
    {%- for hours in ['', 'in_service_', 'unwatched_', 'left_out_', 'doubtful_'] %}
    sum({{ hours }}gpu_hours) as {{ hours }}gpu_hours,
    {%- endfor %}
    {%- for count in ['interruptions', 'incidents', 'incident_squares', 'unexplained_failures', 'left_out_interruptions'] %}
    sum({{ count }})::bigint as {{ count }},
    {%- endfor %}
    {{ total_down_gpu_hours() }} as down_gpu_hours,
    sum(hidden_stops) as hidden_stops,
    max(largest_incident) as largest_incident
{%- endmacro %}

{# Shares and rates of `counts` by cause, against the exposure of the same period in `periods`. #}
{% macro attribution(counts, periods, period) -%}
    select
        counts.cluster,
        counts.{{ period }},
        periods.basis,
        counts.failure_class,
        counts.owner,
        counts.interruptions,
        counts.incident_squares,
        counts.interruptions / periods.interruptions as share,
        {{ per_8k_per_day('counts.interruptions', 'periods.gpu_hours') }} as per_8k_per_day
    from {{ counts }} as counts
    inner join {{ periods }} as periods
        on periods.cluster = counts.cluster and periods.{{ period }} = counts.{{ period }}
{%- endmacro %}
