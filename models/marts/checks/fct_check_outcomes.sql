-- One row per node, test, level and time with a result, and the node's own faults that followed a pass.
with results as (
    select
        cluster, node, test, level, started_at,
        bool_and(passed) as passed,
        min(case when not passed and failure_kind != 'setup' then check_id end) as failed_check_id
    from {{ ref('fct_validations') }}
    where passed is not null
    group by cluster, node, test, level, started_at
),

-- A pass answers for the node until the check runs again, so no hour and no fault counts twice.
sequenced as (
    select
        *,
        {{ stable_id(['cluster', 'node', 'test', 'level'], 'started_at') }} as outcome_key,
        coalesce(lead(started_at) over in_turn, timestamp '9999-01-01') as next_at,
        {{ add_seconds('started_at', var('escape_hours') * 3600) }} as soon_until,
        lag(failed_check_id) over in_turn is not null as was_failing
    from results
    window in_turn as (partition by cluster, node, test, level order by started_at)
),

overlaps_of as (
    select
        outcome_key,
        spells.gpus,
        {{ seconds_between(
            'greatest(spells.started_at, sequenced.started_at)', 'least(spells.ended_at, next_at, soon_until)'
        ) }} as soon_s,
        {{ seconds_between('greatest(spells.started_at, soon_until)', 'least(spells.ended_at, next_at)') }} as later_s,
        case when spells.ended_at < next_at then spells.fault_id end as fault_id,
        spells.ended_at,
        spells.ended_at <= soon_until as is_soon
    from sequenced
    inner join {{ ref('int_node_spells') }} as spells
        on spells.cluster = sequenced.cluster and spells.node = sequenced.node
        and spells.ended_at > sequenced.started_at and spells.started_at < next_at
    where passed
),

followed as (
    select
        outcome_key,
        sum(gpus * greatest(soon_s, 0)) / 3600 as gpu_hours,
        count(case when is_soon then fault_id end) as escapes,
        min_by(fault_id, case when is_soon and fault_id is not null then ended_at end) as first_escape_id,
        sum(gpus * greatest(later_s, 0)) / 3600 as later_gpu_hours,
        count(case when not is_soon then fault_id end) as later_faults
    from overlaps_of
    group by outcome_key
),

watched as (
    select cluster, node, min(watched_from) as watched_from, max(watched_to) as watched_to
    from {{ ref('int_node_spells') }}
    group by cluster, node
)

select
    sequenced.cluster,
    sequenced.node,
    nodes.platform,
    test,
    level,
    started_at,
    passed,
    -- Running a failed check again finds the same fault.
    case when not was_failing then failed_check_id end as catch_id,
    coalesce(gpu_hours > 0 or (started_at >= watched_from and started_at < watched_to), false) as is_watched,
    coalesce(gpu_hours, 0)::double as gpu_hours,
    coalesce(escapes, 0)::bigint as escapes,
    first_escape_id,
    coalesce(later_gpu_hours, 0)::double as later_gpu_hours,
    coalesce(later_faults, 0)::bigint as later_faults
from sequenced
left join followed on followed.outcome_key = sequenced.outcome_key
left join watched on watched.cluster = sequenced.cluster and watched.node = sequenced.node
left join {{ ref('dim_nodes') }} as nodes on nodes.cluster = sequenced.cluster and nodes.node = sequenced.node
