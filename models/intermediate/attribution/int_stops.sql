-- One row per event that may be an interruption: an attempt's end or pause where a cluster has job
-- records, and otherwise an unplanned outage.
with suspects as (
    select
        stop_id, fault_id, case when component = 'node' then node end as node, fault_started_at, is_drain,
        failure_class, is_on_failed_node, is_outlived, is_job_killing, null::double as shared_confidence
    from {{ ref('int_attempt_faults') }}
    union all
    select stop_id, fault_id, null, fault_started_at, false, failure_class, false, false, true, confidence
    from {{ ref('int_upstream_faults') }}
),

first_faults as (
    select *
    from suspects
    qualify row_number() over (
        partition by stop_id
        order by is_job_killing desc, is_on_failed_node desc, failure_class = 'unattributed',
            shared_confidence is not null,
            is_outlived, is_drain, fault_started_at, fault_id, node nulls last
    ) = 1
),

of_jobs as (
    select
        stops.*,
        coalesce(stops.failed_node, first_faults.node) as node,
        first_faults.fault_id,
        first_faults.shared_confidence,
        -- A drain, or a record made at the stop itself, does not say when the trouble began.
        greatest(
            case when not is_drain and fault_started_at < occurred_at then fault_started_at end,
            least(
                coalesce(stalled_at, hung_at), case when coalesce(stalled_at, hung_at) is not null then occurred_at end
            )
        ) as began_at
    from {{ ref('int_job_stops') }} as stops
    left join first_faults using (stop_id)
)

select
    stop_id, cluster, occurred_at,
    case when recovery = 'restart' then occurred_at else greatest(occurred_at, recovered_at) end as lasted_until,
    began_at, recovered_at, attempt_id, job_id, node, fault_id,
    case
        when is_certain and recovery = 'restart' then 'scheduler'
        when is_certain then 'training'
        when fault_id is not null then 'fault'
    end as detected_by,
    recovery,
    outcome,
    case
        when recovery = 'replica' then 'slow'
        when has_hung then 'hang'
        when stalled_at is null and {{ seconds_between('began_at', 'occurred_at') }} > {{ var('hang_minutes') }} * 60
            then 'hang'
        when pace_ratio > {{ var('slow_step_ratio') }} then 'slow'
        else 'stop'
    end as manifestation,
    node_count * {{ seconds_between('least(window_from, began_at)', 'window_to') }} as node_seconds,
    shared_confidence,
    source_id,
    source_line
from of_jobs

union all

select
    outages.outage_id, outages.cluster, faults.started_at, outages.counted_until, null,
    case when not outages.end_is_unknown then outages.ended_at end, null, null,
    outages.node, faults.fault_id, 'outage', null, null, 'stop', null, null, faults.source_id, faults.source_line
from {{ ref('int_node_outages') }} as outages
inner join {{ ref('int_recorded_faults') }} as faults on faults.fault_id = outages.first_fault_id
inner join {{ ref('int_clusters') }} as clusters on clusters.cluster = outages.cluster
where coalesce(clusters.basis, '') != 'allocated'
