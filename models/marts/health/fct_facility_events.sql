-- One row per episode of trouble with power or cooling: a BMC's alarms, a fault, or both.
{% set episode_s = var('fault_episode_minutes') * 60 %}

with faults as (
    select * from {{ ref('int_recorded_faults') }} where failure_class in ('power', 'cooling')
),

reports as (
    select
        bmc_event_id as report_id, cluster, node, 'node' as component, node as place, occurred_at,
        category, severity, component as sensor, message, null::string as fault_id, source_id, source_line
    from {{ ref('fct_bmc_events') }}
    where category in ('power', 'fan', 'thermal', 'leak') and not is_recovery
        -- A failed sensor reads far below absolute zero, and `OK` is no alarm.
        and not coalesce(reading < -273 or severity in ('ok', 'info', 'informational'), false)
    union all
    select
        fault_id, cluster, node, component, component_name, started_at,
        case when failure_class = 'power' then 'power' else 'cooling' end, null, null, description, fault_id,
        source_id, source_line
    from faults
),

kinds as (
    select
        *,
        case
            when category = 'power' then
                case when regexp_extract(words, ' (psu|power ?suppl|power shel)', 1) != '' then 'psu' else 'power' end
            when category = 'leak' or words like '% leak%' then 'leak'
            when regexp_extract(words, ' (coolant|pump|cdu|manifold|cold ?plate)', 1) != '' then 'coolant'
            when category = 'fan' or words like '% fan%' then 'fan'
            else 'thermal'
        end as kind
    from (
        select *, ' ' || {{ words_of("coalesce(message, '') || ' ' || coalesce(sensor, '')") }} as words from reports
    ) as worded
),

-- A leak detector is found wet at every look, so its alarms run on for a day.
spans as (
    select
        *,
        occurred_at as started_at,
        {{ add_seconds('occurred_at', "case when kind = 'leak' then 86400 else " ~ episode_s ~ ' end') }} as ended_at
    from kinds
    where fault_id is null and occurred_at is not null
),

islands as (
    {{ with_islands('spans', 'cluster, node, kind') }}
),

alarms as (
    select
        min(report_id) as report_id, cluster, node, kind, min(occurred_at) as first_at, max(occurred_at) as last_at,
        count(*) as entries, bool_or(severity = 'critical') as is_critical
    from islands
    group by cluster, node, kind, island
    union all
    -- With no usable clock, a node's entries of one kind can't be told apart.
    select min(report_id), cluster, node, kind, null, null, count(*), bool_or(severity = 'critical')
    from kinds
    where fault_id is null and occurred_at is null
    group by cluster, node, kind
),

fault_nodes as (
    select fault_id, cluster, node, started_at, failure_class from faults where node is not null
    union
    select faults.fault_id, faults.cluster, hit.node, faults.started_at, faults.failure_class
    from faults
    inner join {{ ref('int_fault_nodes') }} as hit on hit.fault_id = faults.fault_id
),

-- An alarm beside a fault of its node or rack is that fault.
matched as (
    select alarms.*, fault_nodes.fault_id
    from alarms
    left join fault_nodes
        on fault_nodes.cluster = alarms.cluster and fault_nodes.node = alarms.node
        and (fault_nodes.failure_class = 'power') = (alarms.kind in ('psu', 'power'))
        and fault_nodes.started_at
            between {{ add_seconds('first_at', -episode_s) }} and {{ add_seconds('last_at', episode_s) }}
    qualify row_number() over (partition by alarms.report_id order by fault_nodes.started_at, fault_nodes.fault_id) = 1
),

episodes as (
    select report_id, kind, first_at, entries, is_critical, fault_id from matched
    union all
    select report_id, kind, occurred_at, 0, null, fault_id from kinds where fault_id is not null
),

merged as (
    select
        coalesce(fault_id, report_id) as event_id,
        -- The most specific kind wins.
        min_by(kind, case kind when 'leak' then 1 when 'coolant' then 2 when 'psu' then 3 when 'fan' then 4 else 5 end)
            as kind,
        min(first_at) as occurred_at,
        sum(entries)::bigint as bmc_entries,
        coalesce(bool_or(is_critical), false) as is_critical
    from episodes
    group by coalesce(fault_id, report_id)
),

costs as (
    select fault_id, count(*) as interruptions, sum(gpu_hours_lost) as gpu_hours_lost
    from {{ ref('fct_interruptions') }}
    where is_counted
    group by fault_id
),

platforms as (
    select fault_id, case when count(distinct platform) = 1 then min(platform) end as platform
    from fault_nodes
    inner join {{ ref('dim_nodes') }} using (cluster, node)
    group by fault_id
),

placed as (
    select
        merged.*,
        reports.cluster,
        coalesce(nodes.platform, platforms.platform) as platform,
        case when coalesce(nodes.rack, nodes.domain) is null then reports.component else 'rack' end as wider_component,
        coalesce(nodes.rack, nodes.domain, reports.place) as wider_name,
        lower(coalesce(nodes.rack, nodes.domain, reports.place)) as wider_place,
        reports.component,
        reports.place,
        reports.fault_id,
        coalesce(interruptions, 0) as interruptions,
        gpu_hours_lost,
        coalesce(merged.occurred_at, timestamp '1970-01-01') as started_at,
        {{ add_seconds("coalesce(merged.occurred_at, timestamp '1970-01-01')", episode_s) }} as ended_at,
        case when merged.occurred_at is null then event_id else '' end as undated
    from merged
    inner join reports on reports.report_id = merged.event_id
    left join {{ ref('dim_nodes') }} as nodes on nodes.cluster = reports.cluster and nodes.node = reports.node
    left join platforms on platforms.fault_id = reports.fault_id
    left join costs on costs.fault_id = reports.fault_id
),

-- A shelf that trips, or a leak, takes a rack's nodes down one by one. That is one event.
by_rack as (
    select *, row_number() over (order by started_at, event_id) as turn
    from ({{ with_islands('placed', 'cluster, wider_place, kind, undated') }}) as together
),

events as (
    select
        min_by(event_id, turn) as event_id,
        cluster,
        case when count(distinct platform) = 1 then min(platform) end as platform,
        case when count(distinct place) > 1 then max(wider_component) else min(component) end as component,
        case when count(distinct place) > 1 then min(wider_name) else min(place) end as place,
        kind,
        min(occurred_at) as occurred_at,
        sum(bmc_entries)::bigint as bmc_entries,
        bool_or(is_critical) as is_critical,
        min_by(fault_id, case when fault_id is not null then turn end) as fault_id,
        count(fault_id) as faults,
        sum(interruptions)::bigint as interruptions,
        sum(gpu_hours_lost) as gpu_hours_lost
    from by_rack
    group by cluster, wider_place, kind, undated, island
)

select events.*, reports.message, reports.source_id, reports.source_line
from events
inner join reports on reports.report_id = events.event_id
