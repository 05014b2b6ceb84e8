-- One row per fault of a node's own, with what it cost. The flaps of one fault add up.
{% set restart_hours = (var('checkpoint_interval_minutes') / 2 + var('startup_minutes')) / 60 %}

with outages as (
    select
        incident_id,
        case
            when count(ended_at) = count(*) then sum({{ seconds_between('failed_at', 'ended_at') }}) / 3600
        end as hours,
        bool_or(end_is_unknown) as end_is_unknown
    from {{ ref('fct_node_failures') }}
    where not is_shared
    group by incident_id
),

stops as (
    select incident_id, sum(coalesce(gpu_hours_lost, gpus * {{ restart_hours }})) as gpu_hours
    from {{ ref('fct_interruptions') }}
    where attempt_id is not null and is_counted
    group by incident_id
)

select
    failures.fault_id,
    failures.cluster,
    failures.node,
    failures.failed_at,
    failures.is_hardware,
    -- Logs don't show when a node came back, but a repair sheet may.
    case
        when outages.end_is_unknown then cycles.total_hours
        when outages.hours is not null and not cycles.is_open then greatest(outages.hours, cycles.total_hours)
    end::double as hours_down,
    case
        when clusters.basis = 'allocated'
            and failures.failed_at >= clusters.observed_from::timestamp
            and failures.failed_at < clusters.observed_to::timestamp
            then coalesce(stops.gpu_hours, 0)
    end::double as job_gpu_hours_lost
from {{ ref('fct_node_failures') }} as failures
inner join outages on outages.incident_id = failures.incident_id
inner join {{ ref('dim_clusters') }} as clusters on clusters.cluster = failures.cluster
inner join {{ ref('fct_repair_cycles') }} as cycles on cycles.fault_id = failures.fault_id
left join stops on stops.incident_id = failures.incident_id
where failures.is_own_fault
