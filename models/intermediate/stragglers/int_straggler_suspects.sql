-- One row per straggler and node that could be it. Each node that shared most of its slow attempts
-- gains a point for every attempt that was about as slow as those, and loses one for every good
-- attempt meanwhile. A slower attempt had some other cause too, and so counts for little, and a
-- less slow one for nothing. A node within a point of the best can't be ruled out.
{% set same_degree, slower_points = 1.1, 0.2 %}

with attempts as (
    select paces.attempt_id, turn, is_behind, median_s / unhindered_s as step_ratio, lead_id
    from {{ ref('int_job_paces') }} as paces
    left join {{ ref('int_straggler_attempts') }} as blamed on blamed.attempt_id = paces.attempt_id
    where is_behind is not null
),

spells as (
    select
        blamed.lead_id, cluster, first_turn, last_turn, adjusted_p, count(*) as slow_attempts,
        median(step_ratio) as usual_ratio
    from {{ ref('int_straggler_attempts') }} as blamed
    inner join attempts on attempts.attempt_id = blamed.attempt_id
    group by blamed.lead_id, cluster, first_turn, last_turn, adjusted_p
),

candidates as (
    select spells.*, node
    from (
        select lead_id, node, count(*) as held_attempts
        from {{ ref('int_straggler_attempts') }}
        inner join {{ ref('int_attempt_nodes') }} using (cluster, attempt_id)
        group by lead_id, node
    ) as shared
    inner join spells using (lead_id)
    where held_attempts * 2 >= slow_attempts
),

fitted as (
    select
        candidates.lead_id, candidates.cluster, candidates.node, first_turn, last_turn, slow_attempts, adjusted_p,
        sum(case when is_behind then 0 else 1 end)::bigint as good_attempts,
        sum(case
            when not is_behind then -1
            when attempts.lead_id != candidates.lead_id then 0
            when abs(ln(step_ratio / usual_ratio)) <= ln({{ same_degree }}) then 1
            when step_ratio > usual_ratio then {{ slower_points }}
            else 0
        end) as points
    from candidates
    inner join {{ ref('int_attempt_nodes') }} as nodes
        on nodes.cluster = candidates.cluster and nodes.node = candidates.node
    inner join attempts on attempts.attempt_id = nodes.attempt_id
    where turn between first_turn and last_turn
    group by candidates.lead_id, candidates.cluster, candidates.node, first_turn, last_turn, slow_attempts, adjusted_p
)

select lead_id, cluster, node, first_turn, last_turn, slow_attempts, good_attempts, adjusted_p
from fitted
qualify points > max(points) over (partition by lead_id) - 1
