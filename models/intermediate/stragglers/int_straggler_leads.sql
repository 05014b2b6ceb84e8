-- One row per attempt that fell behind, and the node that best explains it. A node's spell is a run
-- of such attempts on it, which two good ones in a row end. Of the spells that hold an attempt, the
-- lead is the one with the most slow attempts less good ones, so that a straggler's neighbours are
-- not blamed for the jobs that they shared with it.
with held as (
    select
        paces.cluster,
        nodes.node,
        turn,
        is_behind,
        lag(is_behind) over on_node as was_behind,
        lead(is_behind) over on_node as will_be_behind
    from {{ ref('int_job_paces') }} as paces
    inner join {{ ref('int_attempt_nodes') }} as nodes on nodes.attempt_id = paces.attempt_id
    where is_behind is not null
    window on_node as (partition by paces.cluster, nodes.node order by turn)
),

-- A lone good attempt stays within its spell.
numbered as (
    select
        *,
        sum(case when is_behind or was_behind then 0 else 1 end) over (partition by cluster, node order by turn)
            as spell
    from held
),

-- A spell begins and ends with two slow attempts in a row, as a lone one at its edge is likely chance.
bounded as (
    select
        *,
        min(case when will_be_behind and is_behind then turn end) over (partition by cluster, node, spell)
            as first_turn,
        max(case when was_behind and is_behind then turn end) over (partition by cluster, node, spell) as last_turn
    from numbered
    where is_behind or was_behind
),

scored as (
    select
        *,
        sum(case when is_behind then 1 else -1 end) over (partition by cluster, node, spell) as score,
        sum(case when is_behind then 0 else 1 end) over (partition by cluster, node, spell) as good_attempts
    from bounded
    where turn between first_turn and last_turn
)

select
    cluster, turn, node, first_turn, last_turn, good_attempts,
    {{ stable_id(['cluster', 'node', 'first_turn']) }} as lead_id
from scored
where is_behind
qualify row_number() over (partition by cluster, turn order by score desc, good_attempts, node) = 1
