-- One row per fault, error or interruption, and flaw in its record. `subject` is its node, or what else it is on.
with faults as (
    select * from {{ ref('int_recorded_faults') }}
),

-- sacctmgr is often exported in UTC, while the controller logs in local time.
nearest_events as (
    select
        cluster, node, others.started_at,
        min(abs({{ seconds_between('events.started_at', 'others.started_at') }})) as apart_s
    from (
        select distinct cluster, node, started_at, reason from {{ ref('int_deduped_node_states') }}
        where origin != 'event' and condition in ('down', 'drained')
    ) as others
    inner join (select * from {{ ref('int_deduped_node_states') }} where origin = 'event') as events
        using (cluster, node, reason)
    group by cluster, node, others.started_at
)

select cluster, 'uncounted_interruptions' as note, node as subject, occurred_at as from_at, occurred_at as to_at
from {{ ref('int_judged_interruptions') }}
where not is_observed and detected_by != 'training' and coalesce(correction, '') not in ('excluded', 'merged')

union all

select faults.cluster, 'unknown_nodes', faults.node, started_at, started_at
from faults
inner join {{ ref('int_nodes') }} as nodes on nodes.cluster = faults.cluster and nodes.node = faults.node
where nodes.gpus is null and faults.cluster in (select cluster from {{ ref('int_nodes') }} where gpus > 0)

union all

select cluster, 'unplaced_faults', component || ' ' || component_name, started_at, started_at
from faults
where is_job_killing
    and not (
        component in ('filesystem', 'switch')
            and cluster in (select cluster from {{ ref('int_clusters') }} where basis = 'allocated')
    )
    and fault_id not in (select fault_id from {{ ref('int_fault_nodes') }})

union all

select cluster, 'unknown_error_codes', kind || ' ' || code, occurred_at, occurred_at
from {{ ref('int_gpu_errors') }}
where not is_catalogued

union all

select cluster, 'estimated_outages', node, started_at, ended_at
from {{ ref('int_slurm_faults') }}
where start_is_estimated or end_is_estimated

union all

-- Some zones are half an hour off, and the two clocks may round differently.
select cluster, 'node_records_in_two_zones', node, started_at, started_at
from nearest_events
where apart_s between 1799 and 14 * 3600 + 1 and (apart_s + 1) % 1800 < 2
