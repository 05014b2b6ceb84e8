-- One row per stop and fault that can explain it though it takes no node down: one on a file
-- system, or on a switch above the nodes' own.
{% set before_s = var('fault_before_end_minutes') * 60 %}
{% set observed_s = seconds_between('observed_from::timestamp', 'observed_to::timestamp') %}

with faults as (
    select *, coalesce(ended_at, started_at) as lasted_until
    from {{ ref('int_recorded_faults') }}
    where component in ('filesystem', 'switch') and fault_id not in (select fault_id from {{ ref('int_fault_nodes') }})
),

tree as (
    select distinct cluster, lower(name) as switch, lower(child_switch) as child, node
    from {{ ref('int_topology') }}
    where kind = 'switch'
),

-- Up to three tiers of switches above the leaves.
beneath as (
    select distinct
        faults.fault_id, faults.cluster, coalesce(tier_1.node, tier_2.node, tier_3.node, tier_4.node) as node
    from faults
    inner join tree as tier_1
        on tier_1.cluster = faults.cluster and tier_1.switch = faults.component_name and faults.component = 'switch'
    {%- for tier in [2, 3, 4] %}
    left join tree as tier_{{ tier }}
        on tier_{{ tier }}.cluster = faults.cluster and tier_{{ tier }}.switch = tier_{{ tier - 1 }}.child
    {%- endfor %}
),

-- Some job is always being cancelled somewhere, so a cancellation alone is no evidence.
stops as (
    select
        stops.*,
        attempts.started_at,
        greatest(least(window_from, unseen_hang_from), attempts.started_at) as reach_from,
        greatest(
            least({{ add_seconds('occurred_at', '-coalesce(timeout_s, 0) - ' ~ before_s) }}, unseen_hang_from),
            attempts.started_at
        ) as ending_from
    from {{ ref('int_job_stops') }} as stops
    inner join {{ ref('int_job_attempts') }} as attempts using (attempt_id)
    where stops.failed_node is null and stop_id not in (select stop_id from {{ ref('int_application_stops') }}) and (
        stops.outcome in ('NODE_FAIL', 'FAILED', 'REQUEUED', 'PAUSED')
            or (stops.outcome in ('CANCELLED', 'TIMEOUT') and has_hung)
    )
),

exposed as (
    select *, 'filesystem' as component from stops
    union all
    select *, 'switch' from stops where node_count > 1
),

-- How many stops a harmless fault would meet at its start, and in each second after.
usual as (
    select
        cluster, component,
        sum({{ seconds_between('ending_from', 'window_to') }}) / {{ observed_s }} as stops_at_start,
        count(*) / {{ observed_s }} as stops_per_s
    from exposed
    inner join {{ ref('int_clusters') }} using (cluster)
    group by cluster, component, observed_from, observed_to
),

matches as (
    select
        stops.stop_id, stops.attempt_id, faults.fault_id, faults.cluster, faults.component, faults.failure_class,
        faults.started_at as fault_started_at,
        faults.started_at >= stops.reach_from as met_its_start,
        stops.is_certain or stops.has_hung or stops.outcome = 'PAUSED' as is_out_of_the_ordinary,
        {{ seconds_between('faults.started_at', 'faults.lasted_until') }} as lasted_s
    from faults
    inner join exposed as stops on stops.cluster = faults.cluster and stops.component = faults.component
        and faults.started_at <= stops.window_to and faults.lasted_until >= stops.reach_from
    where coalesce({{ seconds_between('faults.lasted_until', 'stops.stalled_at') }} <= {{ before_s }}, true)
        -- If a log ends early, later faults must not all be blamed for the job's stop.
        and (
            coalesce(
                {{ seconds_between('stops.stalled_at', 'faults.started_at') }} <= stops.usual_gap_s + {{ before_s }},
                true
            )
            or (stops.outcome not in ('CANCELLED', 'TIMEOUT') and faults.lasted_until >= stops.ending_from)
        )
),

-- Their traffic never leaves their own switch.
local_attempts as (
    select attempt_id
    from {{ ref('int_attempt_nodes') }} as held
    left join {{ ref('int_stated_attributes') }} as leaves
        on leaves.cluster = held.cluster and leaves.node = held.node and leaves.attribute = 'switch'
    where attempt_id in (select attempt_id from matches where component = 'switch')
    group by attempt_id
    having count(leaves.value) = count(*) and min(leaves.value) = max(leaves.value)
),

reached as (
    select * from matches where fault_id not in (select fault_id from beneath)
    union all
    select distinct matches.*
    from matches
    inner join {{ ref('int_attempt_nodes') }} as held on held.attempt_id = matches.attempt_id
    inner join beneath on beneath.fault_id = matches.fault_id and beneath.node = held.node
),

-- The share of the stops that chance does not account for, over the whole fault or at its start.
judged as (
    select
        *,
        greatest(
            1 - (stops_at_start + stops_per_s * lasted_s) / count(*) over (partition by fault_id),
            case when met_its_start then 1 - stops_at_start / count(*) over (partition by fault_id, met_its_start) end,
            0
        ) as confidence
    from reached
    inner join usual using (cluster, component)
    where component = 'filesystem' or attempt_id not in (select attempt_id from local_attempts)
)

select stop_id, attempt_id, fault_id, component, fault_started_at, failure_class, confidence
from judged
-- Users' jobs fail all day, and a fault must not claim those that merely came at its time.
where confidence >= 0.5 or (met_its_start and is_out_of_the_ordinary)
