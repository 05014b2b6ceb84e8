-- One row per interruption before any override: the stops with evidence, and the operator's log.
{% set wording = "' ' || " ~ words_of('coalesce(logged.cause, faults.description)') %}

with logged as (
    select *
    from {{ ref('int_logged_stops') }}
    qualify row_number() over (
        partition by stop_id order by failure_class = 'unattributed', occurred_at, entry_id
    ) = 1
),

found as (
    select
        coalesce(stops.stop_id, logged.stop_id) as interruption_id,
        coalesce(stops.cluster, logged.cluster) as cluster,
        coalesce(stops.occurred_at, logged.occurred_at) as occurred_at,
        stops.began_at,
        coalesce(logged.recovered_at, stops.recovered_at) as recovered_at,
        coalesce(stops.attempt_id, logged.attempt_id) as attempt_id,
        coalesce(stops.job_id, logged.job_id) as job_id,
        coalesce(stops.node, logged.node) as node,
        stops.fault_id,
        -- A cause that a person gave wins over a match in time.
        coalesce(nullif(logged.failure_class, 'unattributed'), faults.failure_class, 'unattributed')
            as failure_class,
        coalesce(logged.cause, faults.description, faults.source_class) as cause,
        case
            when logged.stop_id is null or stops.detected_by in ('scheduler', 'outage', 'training')
                then stops.detected_by
            else 'log'
        end as detected_by,
        coalesce(stops.recovery, case when logged.attempt_id is not null then 'rollback' end) as recovery,
        case
            when stops.manifestation != 'stop' then stops.manifestation
            {%- for manifestation, words in
                {'hang': ['hang', 'hung', 'stall'], 'slow': ['slow', 'straggl', 'throttl']}.items() %}
            when {{ has_any_word(wording, words) }}
                then '{{ manifestation }}'
            {%- endfor %}
            else 'stop'
        end as manifestation,
        stops.node_seconds,
        stops.shared_confidence,
        coalesce(logged.source_id, faults.source_id, stops.source_id) as source_id,
        coalesce(logged.source_line, faults.source_line, stops.source_line) as source_line
    from {{ ref('int_stops') }} as stops
    full join logged on logged.stop_id = stops.stop_id
    left join {{ ref('int_recorded_faults') }} as faults on faults.fault_id = stops.fault_id
    where stops.detected_by is not null or logged.stop_id is not null
)

select
    *,
    case
        when fault_id is not null then fault_id
        -- Jobs that stopped together, on one node or for one stated cause, met one event.
        when job_id is not null and coalesce(node, cause) is not null
            then {{ stable_id(["'incident'", 'cluster', 'coalesce(node, cause)'], 'occurred_at') }}
        else interruption_id
    end as event_id
from found
