-- One row per node, test, level and fabric, judged on its recent runs since its last repair.
with seats as (
    select
        *,
        {{ stable_id(['cluster', 'node', 'test', 'level', 'fabric']) }} as subject_key,
        {{ stable_id(['cluster', 'platform', 'test', 'level', 'fabric']) }} as peer_key
    from {{ ref('fct_check_nodes') }}
    where is_current and (passed is not null or value is not null)
),

tallied as (
    select
        subject_key, cluster, node, test, level, fabric,
        max(node_count) as node_count,
        count(*) as runs,
        count(speed_ratio) as compared_runs,
        sum(case when verdict = 'slow' then 1 else 0 end) as slow_runs,
        sum(case when not passed then 1 else 0 end) as failed_runs,
        sum(case when is_suspect then 1 else 0 end) as suspect_runs,
        count(distinct case when is_suspect then node_set_id end) as suspect_sets,
        bool_or(is_singled_out) as is_singled_out,
        bool_or(is_suspect and not coalesce(passed, true)) as is_failing,
        bool_or(coalesce(verdict = 'normal', false)) as has_normal_run,
        max(case when verdict not in ('slow', 'normal') then verdict end) as unjudged_because,
        median(speed_ratio) as median_ratio,
        median(case when is_suspect then speed_ratio end) as suspect_ratio,
        min(speed_ratio) as worst_ratio,
        min(case when is_suspect then started_at end) as suspect_since,
        max(started_at) as last_run_at
    from seats
    group by subject_key, cluster, node, test, level, fabric
),

-- One bad pair may be the path between its nodes, and one slow run among good ones a fluke.
convicted as (
    select
        *,
        case
            when node_count = 1 and level = 'node'
                then is_failing or suspect_runs >= 2 or (suspect_runs = 1 and 2 * slow_runs > compared_runs)
            else suspect_sets >= 2 and is_singled_out
        end as is_culprit
    from tallied
),

explanations as (
    select seats.check_id, min(seats.node) as culprit
    from seats
    inner join convicted on convicted.subject_key = seats.subject_key
    where convicted.is_culprit and seats.is_suspect
    group by seats.check_id
),

unexplained as (
    select seats.*, case when culprit != node then culprit end as other_culprit
    from seats
    left join explanations on explanations.check_id = seats.check_id
),

doubts as (
    select subject_key, bool_or(is_suspect and other_culprit is null) as is_in_doubt,
        min(other_culprit) as explained_by, max(peer_key) as peer_key
    from unexplained
    group by subject_key
),

samples as (
    select unexplained.subject_key, doubts.peer_key, speed_ratio as value, true as is_higher_better
    from unexplained
    inner join doubts on doubts.subject_key = unexplained.subject_key
    where speed_ratio is not null and other_culprit is null
),

judged_tails as ({{ tail_verdicts('samples') }})

select
    convicted.cluster,
    convicted.node,
    nodes.platform,
    test,
    level,
    fabric,
    node_count,
    case
        when is_culprit and is_failing then 'failing'
        when is_culprit then 'slow'
        when tail_verdict = 'slow' then 'slow tail'
        when is_in_doubt then 'suspect'
        when suspect_runs > 0 then 'explained'
        when has_normal_run then 'normal'
        when unjudged_because is not null then unjudged_because
        when runs > failed_runs then 'passed'
        else 'not comparable'
    end as verdict,
    runs,
    compared_runs,
    slow_runs::bigint as slow_runs,
    failed_runs::bigint as failed_runs,
    suspect_sets,
    suspect_since,
    suspect_ratio,
    explained_by,
    median_ratio,
    worst_ratio,
    p99 as p99_ratio,
    coalesce(tail_verdict, 'too few samples') as tail_verdict,
    last_run_at
from convicted
inner join doubts on doubts.subject_key = convicted.subject_key
left join judged_tails on judged_tails.subject_key = convicted.subject_key
left join {{ ref('dim_nodes') }} as nodes on nodes.cluster = convicted.cluster and nodes.node = convicted.node
