-- One row per time that a node was out for a fault of its own, or was repaired without one.
{% set follow_up_s = var('refail_days') * 86400 %}

with failures as (select * from {{ ref('fct_node_failures') }} where component = 'node'),

work as (
    select
        cluster,
        node,
        max(fault_id) as fault_id,
        count(*) as parts,
        bool_and(coalesce(planned, false)) as is_planned,
        max(repaired_at) as repaired_at,
        max(validated_at) as validated_at,
        max(released_at) as released_at
    from {{ ref('fct_repairs') }}
    group by cluster, node, coalesce(fault_id, repaired_at::string)
),

-- A node that was pulled on the advice of `actions` is out for its repair, though for no fault.
pulled as (
    select
        work.cluster,
        work.node,
        work.repaired_at,
        count(taken.ended_at) < count(*) as is_open,
        max(taken.ended_at) as ended_at
    from work
    inner join {{ ref('fct_actions_taken') }} as taken on taken.cluster = work.cluster and taken.node = work.node
        and (work.repaired_at >= taken.started_at or work.repaired_at = date_trunc('day', taken.started_at))
        and coalesce(work.repaired_at <= taken.ended_at, true)
    where taken.action != 'reset'
    group by work.cluster, work.node, work.repaired_at
),

cycles as (
    select
        coalesce(failures.cluster, work.cluster) as cluster,
        coalesce(failures.node, work.node) as node,
        failures.fault_id,
        failures.failure_class,
        coalesce(failures.is_own_fault, false) as is_own_fault,
        failures.fault_id is null and coalesce(work.is_planned, false) as is_planned,
        failures.failed_at,
        coalesce(failures.failed_at, work.repaired_at) as started_at,
        coalesce(work.parts, 0) as parts,
        work.repaired_at,
        work.validated_at,
        -- The scheduler's record of the return comes before the sheet's.
        case
            when pulled.node is not null then pulled.ended_at
            when failures.is_listed and not failures.end_is_unknown then failures.ended_at
            else work.released_at
        end as released_at,
        coalesce(pulled.is_open, failures.is_listed and failures.ended_at is null, false) as is_open,
        failures.ended_at
    from failures
    full join work on work.fault_id = failures.fault_id
    left join pulled
        on pulled.cluster = work.cluster and pulled.node = work.node and pulled.repaired_at = work.repaired_at
    where work.parts > 0 or failures.is_own_fault
),

followed as (
    select
        *,
        {{ stable_id(["'cycle'", 'cluster', 'node', 'fault_id'], 'started_at') }} as cycle_id,
        case when not is_open then coalesce(released_at, greatest(validated_at, repaired_at, ended_at)) end as back_at
    from cycles
),

next_failures as (
    select cycle_id, min(failures.failed_at) as next_failed_at
    from followed
    inner join failures on failures.cluster = followed.cluster and failures.node = followed.node
        and failures.failed_at >= followed.back_at and failures.failed_at > followed.started_at
    where failures.is_own_fault
    group by cycle_id
),

last_tests as (
    select cycle_id, max(case when passed then tests.started_at end) as passed_at,
        max(case when not passed then tests.started_at end) as test_failed_at
    from followed
    inner join {{ ref('fct_validations') }} as tests on tests.cluster = followed.cluster and tests.node = followed.node
        and tests.started_at >= coalesce(repaired_at, failed_at) and (tests.started_at <= released_at or is_open)
    group by cycle_id
),

jobs as (
    select
        cycle_id,
        bool_or(
            held.held_from > {{ add_seconds('followed.started_at', var('fault_after_end_minutes') * 60) }}
            and held.held_from < {{ add_seconds('followed.released_at', -var('fault_after_end_minutes') * 60) }}
        ) as took_a_job,
        -- A check finds a fault just after the job, and a ticket may be opened hours after one that died.
        bool_or(
            held.held_from <= followed.failed_at and {{ seconds_between('held.held_to', 'followed.failed_at') }}
                <= case when held.job_outcome in ('NODE_FAIL', 'FAILED') then 86400 else 3600 end
        ) as was_working
    from followed
    inner join {{ ref('int_held_nodes') }} as held on held.cluster = followed.cluster and held.node = followed.node
        and held.held_to >= {{ add_seconds('followed.started_at', -86400) }}
        and held.held_from <= greatest(followed.started_at, followed.released_at)
    where held.has_worked
    group by cycle_id
),

watched as (
    select cluster, node, min(watched_from) as watched_from, max(watched_to) as watched_to
    from {{ ref('int_node_spells') }}
    group by cluster, node
),

joined as (
    select
        followed.*,
        next_failed_at,
        coalesce(followed.validated_at, case when coalesce(passed_at > test_failed_at, true) then passed_at end)
            as checked_at,
        coalesce(jobs.took_a_job, false) as took_a_job,
        case
            when clusters.basis = 'allocated' and followed.failed_at >= clusters.observed_from::timestamp
                and followed.failed_at < clusters.observed_to::timestamp then coalesce(jobs.was_working, false)
        end as was_working,
        clusters.basis,
        clusters.observed_to::timestamp as observed_to,
        back_at >= watched_from as is_watched,
        watched_to
    from followed
    inner join {{ ref('dim_clusters') }} as clusters on clusters.cluster = followed.cluster
    left join next_failures on next_failures.cycle_id = followed.cycle_id
    left join last_tests on last_tests.cycle_id = followed.cycle_id
    left join jobs on jobs.cycle_id = followed.cycle_id
    left join watched on watched.cluster = followed.cluster and watched.node = followed.node
)

select
    cycle_id,
    cluster,
    node,
    fault_id,
    failure_class,
    started_at,
    failed_at,
    repaired_at,
    checked_at as validated_at,
    released_at,
    is_open,
    parts::bigint as parts,
    {% for name, first, last in (
        ('repair_hours', 'failed_at', 'repaired_at'),
        ('validation_hours', 'repaired_at', 'checked_at'),
        ('release_hours', 'checked_at', 'released_at'),
        ('total_hours', 'failed_at', 'case when is_open then greatest(observed_to, failed_at) else released_at end'),
    ) -%}
    case when {{ last }} >= {{ first }} then {{ seconds_between(first, last) }} / 3600 end as {{ name }},
    {% endfor -%}
    case when released_at is not null and (parts > 0 or checked_at is not null)
        then coalesce(checked_at <= released_at, false) end as was_validated,
    case when released_at is not null and basis = 'allocated' then not took_a_job end as was_quarantined,
    next_failed_at,
    {{ var('refail_days') }}::double as follow_up_days,
    -- Near the end of the records only failures could be seen, so neither outcome counts there.
    case when is_watched and {{ add_seconds('back_at', follow_up_s) }} <= watched_to
        then coalesce(next_failed_at <= {{ add_seconds('back_at', follow_up_s) }}, false) end as failed_again,
    is_own_fault,
    was_working,
    is_planned
from joined
