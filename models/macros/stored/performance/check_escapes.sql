{# One row per cluster, test and level, for the checks that ran in the period. #}
{% macro stored_check_escapes() %}
    with totals as (
        select
            cluster, test, level,
            count(*) filter (where passed) as passes,
            count(*) filter (where not passed) as failures,
            count(distinct catch_id) as caught,
            count(distinct catch_id) filter (where is_watched) as caught_watched,
            sum(gpu_hours) as gpu_hours,
            sum(escapes)::bigint as interruptions,
            sum(escapes) as incident_squares,
            1 as dispersion,
            sum(later_gpu_hours) as later_gpu_hours,
            sum(later_faults)::bigint as later_faults
        from fct_check_outcomes
        where cluster = coalesce(only_cluster::varchar, cluster)
            and (only_platform is null or platform = only_platform::varchar)
            and coalesce(started_at >= from_day::date, true) and coalesce(started_at < to_day::date, true)
        group by all
    ),

    rated as ({{ with_rates('totals', 'poisson_limits', 'bounded.*') }}),

    shared as (
        select *, case when gpu_hours > 0 then nullif(interruptions + caught_watched, 0) end as found, 1.959963984540054e0 as z
        from rated
    )

    select
        cluster, test, level, passes, failures, caught, gpu_hours,
        {{ var('escape_hours') }}::double as escape_hours,
        case when gpu_hours > 0 then interruptions end as escapes,
        per_8k_per_day, per_8k_low, per_8k_high,
        interruptions / found as escape_share,
        -- Wilson's interval.
        {%- for name, sign in (('low', '-'), ('high', '+')) %}
        round((interruptions + z * z / 2 {{ sign }} z * sqrt(interruptions * caught_watched / found + z * z / 4)) / (found + z * z), 12) as share_{{ name }},
        {%- endfor %}
        later_gpu_hours,
        case when later_gpu_hours > 0 then later_faults end as later_faults,
        {{ per_8k_per_day('later_faults', 'later_gpu_hours') }} as later_per_8k_per_day
    from shared
    order by cluster, test, level
{% endmacro %}
