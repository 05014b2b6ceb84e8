{#
    Aggregates rows of fct_exposure, joined to `clusters`, into GPU-hours of each kind. `hours` is
    how much of a span falls in the period.
#}
{% macro exposure_sums(hours) -%}
    {%- set held %}coalesce(sum(gpus * {{ hours }}) filter (where kind = 'KIND'), 0){% endset -%}
    {%- set installed, down = held | replace('KIND', 'installed'), held | replace('KIND', 'down') -%}
    case clusters.basis
        when 'allocated' then {{ held | replace('KIND', 'allocated') }}
        when 'in_service' then greatest({{ installed }} - {{ down }}, 0)
    end as gpu_hours,
    case when clusters.has_availability then greatest({{ installed }} - {{ down }}, 0) end
        as in_service_gpu_hours,
    case when clusters.has_availability and {{ held | replace('KIND', 'maybe_down') }} = 0 then {{ down }} end
        as down_gpu_hours
{%- endmacro %}

{# An outage of unknown length leaves every total that includes it unknown. #}
{% macro total_down_gpu_hours() -%}
    case when count(down_gpu_hours) = count(in_service_gpu_hours) then sum(down_gpu_hours) end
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

{# Rolls rows of mart_reliability_daily up. Rates are then ratios of these sums. #}
{% macro reliability_sums() -%}
    sum(gpu_hours) as gpu_hours,
    sum(in_service_gpu_hours) as in_service_gpu_hours,
    {{ total_down_gpu_hours() }} as down_gpu_hours,
    sum(interruptions)::bigint as interruptions,
    sum(incident_squares)::bigint as incident_squares,
    sum(unexplained_failures)::bigint as unexplained_failures
{%- endmacro %}

{% macro reliability_columns() -%}
    gpu_hours, in_service_gpu_hours, down_gpu_hours, interruptions, incident_squares,
    unexplained_failures, {{ availability() }} as availability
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
