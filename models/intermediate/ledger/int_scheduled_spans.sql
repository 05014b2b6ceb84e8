-- One row per day and span that job records account for: the waits between a run's attempts, and
-- the whole of each attempt that has no log to measure.
{{ config(meta={
    'partitioned_by': 'run_id',
    'partition_inputs': {
        'int_ledger_attempts': 'run_id',
        'int_judged_interruptions': {'through': 'int_ledger_attempts', 'column': 'attempt_id'},
        'int_estimate_assumptions': {'through': 'int_ledger_attempts', 'column': 'cluster'},
    },
}) }}
{% set bounds = share_bounds() | join(', ') %}

-- The low end takes from a leg's productive time, and the high end gives back some of its losses.
with legs as (
    select
        *
        {%- for prefix in ('', 'mean_') %},
        case
            when is_unconfirmed then 0
            else least({{ prefix }}worst_us / nullif(likely_us, 0), 1)
        end as {{ prefix }}kept,
        greatest(
            ({{ prefix }}best_us - likely_us) / nullif(ended_us - began_us - likely_us, 0), 0
        ) as {{ prefix }}regained
        {%- endfor %}
    from {{ ref('int_estimated_legs') }}
),

spans as (
    select
        run_id, attempt_id, 0::bigint as leg, from_us, to_us, 1::double as share, bucket, cause
        {%- for bound in share_bounds() %}, 0::double as {{ bound }}{% endfor %}
    from {{ ref('int_waits') }}
    union all
    select run_id, attempt_id, 0, ended_us, suspended_until_us, 1, 'other', 'suspended', 0, 0, 0, 0 from legs
    union all
    select
        run_id, attempt_id, leg, work_from_us, saved_us, productive_share, 'productive',
        case when is_unconfirmed then 'unconfirmed' end, kept, 1, mean_kept, 1
    from legs
    {%- for from_us, to_us, share, bucket in (
        ('began_us', 'work_from_us', 1, "'startup'"),
        ('work_from_us', 'saved_us', 'checkpoint_share', "'checkpoint'"),
        ('work_from_us', 'saved_us', 'slowdown_share', "'slowdown'"),
        ('work_from_us', 'saved_us', 'other_share', "'other'"),
        ('saved_us', 'work_to_us', 1, "'lost_work'"),
        ('work_to_us', 'ended_us', 1, "case when is_broken then 'hang' else 'other' end"),
    ) %}
    union all
    select
        run_id, attempt_id, leg, {{ from_us }}, {{ to_us }}, {{ share }}, {{ bucket }}, null, 0, regained, 0,
        mean_regained
    from legs
    {%- endfor %}
),

days as (
    select
        *,
        {{ each_day(from_epoch_microseconds('from_us') ~ '::date', from_epoch_microseconds('to_us - 1') ~ '::date') }}
            as day
    from spans
    where from_us < to_us and share > 1e-9
)

select
    run_id,
    attempt_id,
    leg,
    0::bigint as period,
    from_us,
    to_us,
    bucket,
    cause,
    share * (
        least(to_us, {{ epoch_microseconds(add_days('day', 1) ~ '::timestamp') }})
        - greatest(from_us, {{ epoch_microseconds('day::timestamp') }})
    ) / 1e6 as duration_s,
    day,
    {{ bounds }}
from days
