-- One row per measured attempt and assumption of the estimates, with the value that it had in that attempt.
{% set least_work_s = 1800 %}
{% set is_work = "bucket in ('productive', 'slowdown', 'lost_work')" %}

with spans as (
    select
        *,
        case
            when bucket in ('startup', 'restore') and leg <= min(case when {{ is_work }} then leg end) over of_attempt
                then 'startup'
            when leg >= max(case when {{ is_work }} then leg end) over of_attempt
                and (bucket in ('lost_work', 'hang') or cause = 'after_last_step')
                then case when bucket = 'lost_work' then 'unsaved' else 'tail' end
            when bucket in ('productive', 'checkpoint', 'slowdown') then bucket
            -- Rollbacks and absent replicas too, which job records don't show.
            else 'other'
        end as part
    from {{ ref('int_measured_spans') }}
    window of_attempt as (partition by attempt_id)
),

parts as (
    select
        attempt_id
        {%- for part in ('startup', 'unsaved', 'tail', 'productive', 'checkpoint', 'slowdown', 'other') %},
        sum(case when part = '{{ part }}' then duration_s else 0 end) as {{ part }}_s
        {%- endfor %}
    from spans
    group by attempt_id
    -- A smoke test says little about real runs, and nor does an attempt whose own ledger is in doubt.
    having sum(case when {{ is_work }} then duration_s end) >= {{ least_work_s }} and bool_and(low_share = high_share)
),

attempts as (
    select *, productive_s + checkpoint_s + slowdown_s + other_s as kept_s
    from parts
    inner join {{ ref('int_numbered_attempts') }} using (attempt_id)
)

{% for assumption, value, condition in (
    ('startup_s', 'startup_s', 'true'),
    ('unsaved_s', 'unsaved_s', 'loses_unsaved_work'),
    ('unsaved_at_limit_s', 'unsaved_s', 'is_stopped_midway'),
    ('hang_s', 'tail_s', 'is_broken'),
    ('exit_s', 'tail_s', 'not is_broken'),
) %}
select cluster, run_id, '{{ assumption }}' as assumption, {{ value }} as value, 1::double as weight
from attempts
where {{ condition }}
union all
{%- endfor %}
{%- for part in ('checkpoint', 'slowdown', 'other') %}
select cluster, run_id, '{{ part }}_share', {{ part }}_s / nullif(kept_s, 0), kept_s
from attempts
where kept_s >= {{ least_work_s }}
{{ 'union all' if not loop.last }}
{%- endfor %}
