-- One row per stretch of a measured attempt, with the shares of its time, pauses apart, that were
-- productive, slow and lost. The rest is in idle_bucket.
{% set shares = {
    'productive': 'work * sure * (1 - slow)', 'unconfirmed': 'work * (kept - sure) * (1 - slow)',
    'slowdown': 'work * kept * slow', 'lost_work': 'work * (1 - kept)', 'idle': '(1 - work)'
} %}

with expected as (
    select
        pieces.*,
        coalesce(steps * stated_s, case when is_timed then units * baseline_pace end, steps * baseline_s) as expected_s,
        case when is_slow then 1 else {{ var('slow_step_ratio') }} end as slow_ratio
    from {{ ref('int_step_pieces') }} as pieces
    inner join {{ ref('int_step_baselines') }} using (attempt_no)
    left join {{ ref('int_pace_windows') }} using (attempt_no, batch_class, window_no)
),

shared as (
    select
        *,
        -- Steps that share a gap with a start or a stop are taken to have kept the baseline's pace.
        case
            when steps = 0 or net_s = 0 then 0
            when is_timed then 1
            else least(expected_s / net_s, 1)
        end as work,
        {%- for share in ('kept', 'sure') %}
        case
            when steps > 0 and {{ share }}_steps < steps then greatest({{ share }}_steps, 0) / steps
            else 1
        end as {{ share }},
        {%- endfor %}
        case when is_timed and net_s > slow_ratio * expected_s + 1e-6 then 1 - expected_s / net_s else 0 end as slow
    from expected
),

summed as (
    select
        attempt_no,
        stretch,
        {%- for share, formula in shares.items() %}
        sum(net_s * {{ formula }}) / nullif(sum(net_s), 0) as {{ share }}{{ ',' if not loop.last }}
        {%- endfor %}
    from shared
    group by attempt_no, stretch
)

select
    attempt_no,
    stretch,
    coalesce(work_leg, idle_leg) as work_leg,
    idle_leg,
    idle_bucket,
    is_tail,
    {{ shares | join(', ') }}
from {{ ref('int_counted_stretches') }}
inner join summed using (attempt_no, stretch)
