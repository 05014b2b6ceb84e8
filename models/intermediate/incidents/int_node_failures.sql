-- One row per unplanned outage, with whether it was a new fault of the node's own.
{{ config(meta={'published_as': 'fct_node_failures'}) }}
{% set words = "' ' || " ~ words_of('faults.description') ~ " || ' '" %}

with failures as (
    select
        outages.outage_id,
        outages.cluster,
        outages.node,
        faults.fault_id,
        faults.component,
        faults.failure_class,
        faults.is_listed,
        -- Later than the outage's start where the node was out for planned work already.
        faults.started_at as failed_at,
        outages.ended_at,
        outages.end_is_unknown,
        incidents.incident_id,
        incidents.scope,
        incidents.is_shared,
        case
            when faults.failure_class = 'unattributed' then null
            -- A lost mount or a full disk is no broken part.
            when faults.failure_class = 'storage'
                then {{ has_any_word(words, ['nvme', 'ssd', 'hdd', 'raid', 'drive ', 'disk']) }}
                and not {{ has_any_word(words, ['full ', 'space ', 'quota ']) }}
            else faults.failure_class != 'software'
        end as is_hardware,
        not incidents.is_shared
            and row_number() over (partition by incidents.incident_id order by outages.started_at) = 1 as is_own_fault
    from {{ ref('int_node_outages') }} as outages
    inner join {{ ref('int_recorded_faults') }} as faults on faults.fault_id = outages.first_fault_id
    inner join {{ ref('int_event_incidents') }} as members on members.event_id = faults.fault_id
    inner join {{ ref('int_incidents') }} as incidents on incidents.incident_id = members.incident_id
),

spaced as (
    select
        *,
        is_own_fault and coalesce(
            {{ seconds_between('lag(ended_at) over in_order', 'failed_at') }} > {{ var('refail_days') }} * 86400, true
        ) as opens_episode
    from failures
    window in_order as (partition by cluster, node, is_shared order by failed_at, outage_id)
),

numbered as (
    select
        *,
        sum(opens_episode::int) over (partition by cluster, node, is_shared order by failed_at, outage_id) as episode
    from spaced
)

select
    outage_id,
    cluster,
    node,
    fault_id,
    component,
    failure_class,
    is_listed,
    failed_at,
    ended_at,
    incident_id,
    scope,
    is_shared,
    is_own_fault,
    is_hardware,
    case when not is_shared then first_value(incident_id) over (
        partition by cluster, node, is_shared, episode order by failed_at, outage_id
    ) end as episode_id,
    opens_episode,
    end_is_unknown
from numbered
