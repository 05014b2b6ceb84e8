-- One row per measured attempt, leg, day, period of replicas and bucket.
{% set longest_exit_us = 30 * 60000000 %}

with pooled as (
    select
        attempt_no,
        work_leg,
        idle_leg,
        period,
        pause,
        idle_bucket,
        is_tail,
        min(from_us) as from_us,
        max(to_us) as to_us,
        sum(to_us - from_us) / 1e6 as whole_s,
        {%- for share in ('productive', 'unconfirmed', 'slowdown', 'lost_work', 'idle') %}
        sum((to_us - from_us) * {{ share }}) / 1e6 as {{ share }}_s{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ ref('int_training_slices') }}
    inner join {{ ref('int_training_stretches') }} using (attempt_no, stretch)
    group by attempt_no, work_leg, idle_leg, period, pause, idle_bucket, is_tail, floor(from_us / 86400000000)
),

unpaused as (
    select pooled.*, coalesce(periods.replicas / periods.all_replicas, 1) as present
    from pooled
    left join {{ ref('int_replica_periods') }} as periods using (attempt_no, period)
    where pause is null
),

spans as (
    select
        attempt_no, idle_leg as leg, period, from_us, to_us, pause as bucket, null::string as cause,
        whole_s as duration_s
    from pooled
    where pause is not null
    union all
    select attempt_no, idle_leg, period, from_us, to_us, idle_bucket,
        case when idle_bucket != 'other' then null when is_tail then 'after_last_step' else 'between_steps' end, idle_s
    from unpaused
    {%- for bucket in ('productive', 'slowdown', 'lost_work') %}
    union all
    select attempt_no, work_leg, period, from_us, to_us, '{{ bucket }}', null, {{ bucket }}_s * present from unpaused
    {%- endfor %}
    union all
    select attempt_no, work_leg, period, from_us, to_us, 'productive', 'unconfirmed', unconfirmed_s * present
    from unpaused
    union all
    select attempt_no, work_leg, period, from_us, to_us, 'degraded', null,
        (productive_s + unconfirmed_s + slowdown_s + lost_work_s) * (1 - present)
    from unpaused
),

-- A log that stops with no message, long before its job does, may be cut short or out of date.
cut_logs as (
    select attempt_no, true as is_log_cut
    from spans
    inner join {{ ref('int_numbered_attempts') }} using (attempt_no)
    where cause = 'after_last_step' and not has_logged_end
    group by attempt_no
    having sum(duration_s) * 1e6 > {{ longest_exit_us }}
)

select
    run_id, attempt_id, leg, period, spans.from_us, spans.to_us, bucket, cause, duration_s,
    {{ from_epoch_microseconds('spans.from_us') }}::date as day,
    (bucket = 'productive' and cause is null)::int::double as low_share,
    (bucket = 'productive' or coalesce(is_log_cut and cause = 'after_last_step', false))::int::double as high_share
from spans
inner join {{ ref('int_numbered_attempts') }} using (attempt_no)
left join cut_logs using (attempt_no)
where duration_s > 1e-7
