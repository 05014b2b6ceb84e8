-- One row per stretch of a measured attempt, with the shares of its time, pauses apart, that were
-- productive, slow and lost. The rest is in idle_bucket.
{% set shares = {
    'productive': 'work * kept * (1 - slow)', 'slowdown': 'work * kept * slow', 'lost_work': 'work * (1 - kept)', 'idle': '(1 - work)'
} %}

with shared as (
    select
        *,
        -- Steps that share a gap with a start or a stop are taken to have kept the baseline's pace.
        case
            when steps = 0 or net_s = 0 then 0
            when is_timed then 1
            else least(steps * baseline_s / net_s, 1)
        end as work,
        case when steps > 0 and kept_steps < steps then greatest(kept_steps, 0) / steps else 1 end as kept,
        case
            when is_timed and steps > 0 and net_s > {{ var('slow_step_ratio') }} * steps * baseline_s + 1e-6
                then 1 - steps * baseline_s / net_s
            else 0
        end as slow
    from {{ ref('int_step_pieces') }}
    inner join {{ ref('int_step_baselines') }} using (attempt_no)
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
