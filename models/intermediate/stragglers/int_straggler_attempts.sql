-- One row per attempt that is blamed on a straggler, which is a lead whose attempts were slow too
-- often for chance. The evidence is a log likelihood ratio. A straggler slows `hit` of its attempts,
-- and chance slows as many as it did of the others that started meanwhile, so that slow storage
-- blames no node. Like attempts then move that chance, as draws from an urn do, so that a run of one
-- job, whose code may have changed, counts only as far as its likes elsewhere were fast.
{% set hit, least_chance, urn_size, rounds = 0.95, 0.05, 2, 3 %}

with attempts as (
    select paces.cluster, paces.turn, attempt_id, likes_id, is_behind, lead_id, first_turn, last_turn, good_attempts
    from {{ ref('int_job_paces') }} as paces
    left join {{ ref('int_straggler_leads') }} as leads on leads.cluster = paces.cluster and leads.turn = paces.turn
    where is_behind is not null
),

-- A spell could have begun with any attempt on any node.
bars as (
    select attempts.cluster, ln(count(*) / {{ var('straggler_false_alarm_rate') }}) as bar
    from attempts
    inner join {{ ref('int_attempt_nodes') }} as nodes on nodes.attempt_id = attempts.attempt_id
    group by attempts.cluster
),

found_0 as (
    select lead_id, 0::double as margin from attempts where false
)

{#- Each round takes the attempts of the stragglers found so far out of the comparison. #}
{%- for round in range(1, rounds + 1) %},

running_{{ round }} as (
    select
        *,
        sum(is_open::int) over in_cluster as seen,
        sum((is_open and is_behind)::int) over in_cluster as seen_slow,
        sum(is_open::int) over in_likes as likes_seen,
        sum((is_open and is_behind)::int) over in_likes as likes_seen_slow
    from (
        select attempts.*, found.lead_id is null as is_open
        from attempts
        left join found_{{ round - 1 }} as found on found.lead_id = attempts.lead_id
    ) as marked
    window in_cluster as (partition by cluster order by turn), in_likes as (partition by likes_id order by turn)
),

-- The others between a lead's first attempt and its last are differences of running counts.
compared_{{ round }} as (
    select
        cluster,
        lead_id,
        good_attempts,
        {%- for count, frame in (('seen', 'of_lead'), ('seen_slow', 'of_lead'), ('likes_seen', 'of_likes'),
            ('likes_seen_slow', 'of_likes')) %}
        max({{ count }}) over {{ frame }} - min({{ count }}) over {{ frame }} + 1
            - count(*) over {{ frame }} as other_{{ count }},
        {%- endfor %}
        row_number() over (partition by lead_id, likes_id order by turn) - 1 as drawn
    from running_{{ round }}
    where is_open and lead_id is not null
    window of_lead as (partition by lead_id), of_likes as (partition by lead_id, likes_id)
),

found_{{ round }} as (
    select lead_id, margin from found_{{ round - 1 }}
    union all
    select
        lead_id,
        sum(ln({{ hit }} / greatest(chance, {{ least_chance }})))
            + good_attempts * ln((1 - {{ hit }}) / (1 - {{ least_chance }})) - bar
    from (
        select
            *,
            ({{ urn_size }} * (other_seen_slow + 1) / (other_seen + 2) + other_likes_seen_slow + drawn)
                / ({{ urn_size }} + other_likes_seen + drawn) as chance
        from compared_{{ round }}
    ) as weighed
    inner join bars using (cluster)
    group by lead_id, good_attempts, bar
    having sum(ln({{ hit }} / greatest(chance, {{ least_chance }})))
        + good_attempts * ln((1 - {{ hit }}) / (1 - {{ least_chance }})) >= bar
)
{%- endfor %}

select
    cluster,
    attempt_id,
    lead_id,
    first_turn,
    last_turn,
    {{ var('straggler_false_alarm_rate') }} * exp(-least(margin, 700)) as adjusted_p
from attempts
inner join found_{{ rounds }} using (lead_id)
