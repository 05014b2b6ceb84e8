{#
    The figures of `status` for each row of `totals`, which has the sums of mart_reliability_daily and a dispersion:
    the rates, the incidents, and whether the records support a verdict on the target. `columns` go first.
#}
{% macro with_verdict(totals, limits, columns) -%}
    {%- set allowed = '(gpu_hours / ' ~ target_mtbi() ~ ')' -%}
    {%- set judged -%}
        (
            select
                *,
                case
                    when gpu_hours < {{ var('min_watched_share') }} * (gpu_hours + left_out_gpu_hours) then 'little_watched'
                    when coalesce(gpu_hours, 0) < {{ var('min_gpu_hours') }} then 'little_exposure'
                    when is_doubtful then 'doubtful_records'
                    -- Unseen stops only raise the rate, so a missed target stays missed.
                    when hides_stops and not is_missed and most_incidents + hidden_stops > {{ allowed }}
                        then 'hidden_stops'
                end as unknown_because
            from (
                -- The target counts as missed only if it would be with one incident fewer.
                select
                    *,
                    coalesce(fewest_incidents * (1 - 1 / nullif(incidents, 0)) > {{ allowed }}, false) as is_missed,
                    coalesce(doubtful_gpu_hours > 0.1 * gpu_hours, false) as is_doubtful,
                    coalesce(hidden_stops > 0.1 * interruptions, false) as hides_stops
                from ({{ with_limits(totals, limits, 'incidents', 'dispersion') }}) as with_incidents
            ) as measured
        ) as judged
    {%- endset %}
    {{ with_rates(judged, limits, columns ~ ', ' ~ verdict_columns(allowed)) }}
{%- endmacro %}

{% macro verdict_columns(allowed) -%}
    gpu_hours, in_service_gpu_hours, down_gpu_hours, interruptions, incident_squares, unexplained_failures,
    {{ availability() }} as availability,
    incidents,
    largest_incident,
    nullif(gpu_hours, 0) / nullif(incidents, 0) as gpu_hours_per_incident,
    nullif(gpu_hours, 0) / most_incidents as gpu_hours_per_incident_low,
    nullif(gpu_hours, 0) / nullif(fewest_incidents, 0) as gpu_hours_per_incident_high,
    dispersion,
    unwatched_gpu_hours, left_out_gpu_hours, left_out_interruptions, doubtful_gpu_hours, hidden_stops,
    round(1 - unwatched_gpu_hours / nullif(gpu_hours + left_out_gpu_hours, 0), 9) as watched_share,
    nullif(gpu_hours, 0) / nullif(interruptions + hidden_stops, 0) as mtbi_at_least,
    nullif(gpu_hours + left_out_gpu_hours, 0) / nullif(interruptions + left_out_interruptions, 0) as mtbi_at_most,
    case
        when unknown_because is not null then 'unknown'
        when is_missed then 'missed'
        when most_incidents <= {{ allowed }} then 'met'
        else 'undecided'
    end as verdict,
    unknown_because,
    not (is_doubtful or hides_stops) as is_complete
{%- endmacro %}

{% macro target_mtbi() -%}
    (8192e0 * 24 / {{ var('target_per_8k_per_day') }})
{%- endmacro %}
