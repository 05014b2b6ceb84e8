-- One row per run of a check and node in it, with whether the node may still be what made it bad.
with members as (select distinct node_set_id, cluster, node from {{ ref('int_check_members') }}),

repaired as (
    select cluster, node, max(repaired_at) as repaired_at
    from (
        select cluster, node, repaired_at from {{ ref('fct_repairs') }}
        union all
        select cluster, node, released_at from {{ ref('fct_repair_cycles') }} where repaired_at is null
    ) as work
    group by cluster, node
),

runs as (
    select
        check_id, platform, test, level, fabric, gpu, started_at, node_set_id, node_count, passed, failure_kind,
        value, unit, speed_ratio, verdict,
        case when node_count = 2 then split_part(nodes, ',', 1) end as first_node,
        case when node_count = 2 then split_part(nodes, ',', 2) end as second_node
    from {{ ref('fct_check_runs') }}
),

seats as (
    select
        runs.check_id, members.cluster, members.node, runs.platform, runs.test, runs.level, runs.fabric, runs.gpu,
        runs.started_at, runs.node_set_id, runs.node_count, runs.passed, runs.value, runs.unit, runs.speed_ratio,
        runs.verdict,
        case when runs.first_node = members.node then runs.second_node else runs.first_node end as partner,
        coalesce(not runs.passed and runs.failure_kind != 'setup', false) as has_failed,
        coalesce(repaired.repaired_at > runs.started_at, false) as is_repaired_since,
        {{ seconds_between(
            'runs.started_at', 'max(runs.started_at) over (partition by members.cluster, runs.test, runs.level)'
        ) }}
            < {{ var('peer_window_days') }} * 86400 as is_in_window,
        -- A sweep reaches a node's good pairs before its bad ones as often as after.
        {{ add_seconds(
            'runs.started_at', 'case when runs.node_count > 1 then -3600 * ' ~ var('check_sweep_hours') ~ ' else 0 end'
        ) }} as clears_from
    from runs
    inner join members on members.node_set_id = runs.node_set_id
    left join repaired on repaired.cluster = members.cluster and repaired.node = members.node
),

opened as (
    select
        *,
        is_in_window and not is_repaired_since as is_current,
        is_in_window and not is_repaired_since and coalesce(case
            when has_failed then coalesce(max(case when passed then started_at end) over alike <= clears_from, true)
            when verdict = 'slow'
                then coalesce(
                    max(case when passed and verdict = 'normal' then started_at end) over alike <= clears_from, true
                )
        end, false) as is_suspect
    from seats
    window alike as (partition by cluster, node, test, level, fabric, gpu)
),

suspicion as (
    select cluster, node, test, level, fabric, count(distinct node_set_id) as bad_sets
    from opened
    where is_suspect
    group by cluster, node, test, level, fabric
),

weighed as (
    select
        opened.*,
        case when is_suspect then bad_sets else 0 end as weight,
        max(case when is_suspect then bad_sets else 0 end) over (partition by check_id) as most_weight,
        bool_or(is_repaired_since) over (partition by check_id) as is_mended
    from opened
    left join suspicion on suspicion.cluster = opened.cluster and suspicion.node = opened.node
        and suspicion.test = opened.test and suspicion.level = opened.level and suspicion.fabric = opened.fabric
)

select
    check_id, cluster, node, platform, test, level, fabric, started_at, node_set_id, node_count, partner,
    passed, value, unit, speed_ratio, verdict,
    has_failed or coalesce(verdict = 'slow', false) as is_bad,
    is_current,
    is_suspect,
    -- The suspect that most bad sets share, unless there is a tie. A node repaired since may have been the cause.
    is_suspect and not is_mended and weight = most_weight
        and sum(case when weight = most_weight then 1 else 0 end) over (partition by check_id) = 1 as is_singled_out
from weighed
