-- One row per node in service and requirement, which is a level that its cluster tests at or a test
-- that the settings name.
with outcomes as (select * from {{ ref('fct_check_outcomes') }}),

records as (
    select
        outcomes.cluster, min(started_at) as first_at, greatest(max(started_at), max(observed_to)::timestamp) as as_of
    from outcomes
    left join {{ ref('dim_clusters') }} as clusters on clusters.cluster = outcomes.cluster
    group by outcomes.cluster
),

requirements as (
    {%- for level in ('node', 'rack', 'multi_rack') %}
    {{ 'union all' if not loop.first }}
    select cluster, '{{ level }}' as requirement, true as is_level, {{ var(level ~ '_check_days') }}::double as due_days
    from outcomes where level = '{{ level }}' group by cluster
    {%- endfor %}
    {%- for test, days in var('required_check_days').items() %}
    union all
    select cluster, '{{ test }}', false, {{ days }}::double from records
    {%- endfor %}
),

-- A test that failed stays failed until that same test passes.
by_test as (
    select cluster, node, test, level, max(case when passed then started_at end) as passed_at,
        max(case when not passed then started_at end) as failed_at
    from outcomes
    group by cluster, node, test, level
),

met as (
    select
        by_test.cluster, node, requirement, is_level,
        max(passed_at) as last_passed_at,
        max(case when coalesce(failed_at > passed_at, true) then failed_at end) as failed_at
    from by_test
    inner join requirements on requirements.cluster = by_test.cluster
        and case when is_level then requirement = level else lower(requirement) = lower(test) end
    group by by_test.cluster, node, requirement, is_level
),

repairs as (
    select
        cycles.cluster,
        node,
        max(coalesce(repaired_at, case when released_at is not null then failed_at end)) as repaired_at,
        max(validated_at) as validated_at,
        count(
            case
                when is_own_fault
                    and {{ seconds_between('failed_at', 'as_of') }} < {{ var('peer_window_days') }} * 86400
                    then 1
            end
        ) as recent_faults
    from {{ ref('fct_repair_cycles') }} as cycles
    inner join records on records.cluster = cycles.cluster
    group by cycles.cluster, node
),

known as (
    select cluster, node from {{ ref('dim_nodes') }} where node not like '(unnamed %'
    union
    select cluster, node from by_test
),

out_now as (select distinct cluster, node from {{ ref('fct_node_outages') }} where ended_at is null),

joined as (
    select
        known.cluster, known.node, nodes.platform, coalesce(nodes.rack, nodes.domain) as rack, nodes.gpus,
        nodes.in_service_from, requirements.requirement, requirements.is_level, due_days, first_at, as_of,
        last_passed_at, met.failed_at, repaired_at, validated_at,
        coalesce(recent_faults, 0) as recent_faults,
        out_now.node is not null as is_out,
        -- With no pass on record, it has waited at least as long as the records go back.
        {{ seconds_between('coalesce(last_passed_at, greatest(first_at, nodes.in_service_from))', 'as_of') }} / 86400
            - due_days as days_past
    from known
    inner join records on records.cluster = known.cluster
    inner join requirements on requirements.cluster = known.cluster
    left join {{ ref('dim_nodes') }} as nodes on nodes.cluster = known.cluster and nodes.node = known.node
    left join met on met.cluster = known.cluster and met.node = known.node
        and met.requirement = requirements.requirement and met.is_level = requirements.is_level
    left join repairs on repairs.cluster = known.cluster and repairs.node = known.node
    left join out_now on out_now.cluster = known.cluster and out_now.node = known.node
    where coalesce(nodes.gpus > 0, true) and coalesce(nodes.in_service_to > as_of, true)
        and coalesce(nodes.in_service_from <= as_of, true)
)

select
    cluster,
    node,
    platform,
    rack,
    gpus,
    requirement,
    is_level,
    case
        when is_out then 'out'
        when failed_at is not null and coalesce(failed_at > repaired_at, true) then 'failed'
        when repaired_at >= first_at and (requirement = 'node' or not is_level or failed_at is not null)
            and coalesce(
                greatest(last_passed_at, case when is_level then validated_at end) < repaired_at, true
            ) then 'repaired'
        when last_passed_at is null and in_service_from >= first_at then 'new'
        when days_past > 0 then 'overdue'
        when last_passed_at is null then 'unknown'
        else 'current'
    end as state,
    due_days,
    last_passed_at,
    case when days_past > 0 then days_past end::double as days_overdue,
    failed_at,
    repaired_at,
    in_service_from,
    recent_faults::bigint as recent_faults,
    as_of
from joined
