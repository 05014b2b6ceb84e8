-- One row per measured attempt, with the step time that is expected of it, and its own.
with own as (
    select
        attempt_no,
        count(*) as timed_rows,
        sum(steps) as timed_steps,
        median(net_s / steps) as median_s,
        percentile_cont(0.99) within group (order by net_s / steps) as p99_s,
        median(baseline_pace * units / steps) as baseline_s,
        bool_or(has_likes) as has_likes
    from {{ ref('int_step_pieces') }}
    inner join {{ ref('int_pace_windows') }} using (attempt_no, batch_class, window_no)
    where is_timed
    group by attempt_no
),

attempts as (
    select
        *,
        coalesce(
            {%- for column in ('run_id', 'job_name') %}{% for name, seconds in var('baseline_step_seconds').items() %}
            case when {{ column }} = '{{ name }}' then {{ seconds }}::double end,
            {%- endfor %}{% endfor %}
            null::double, null::double
        ) as stated_s
    from {{ ref('int_pace_groups') }}
)

select
    attempt_no,
    platform_key,
    stated_s,
    -- An attempt that timed no step is expected to keep the pace of the rest of its run.
    coalesce(stated_s, own.baseline_s, min(own.baseline_s) over (partition by run_id, setup_id)) as baseline_s,
    case when stated_s is not null then 'stated' when has_likes then 'like_jobs' else 'own_run' end as baseline_from,
    timed_rows,
    timed_steps,
    median_s,
    p99_s
from attempts
left join own using (attempt_no)
