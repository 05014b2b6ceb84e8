-- One row per cluster and reason to doubt what Slurm's node records say of it.
{{ config(materialized='ephemeral') }}

select cluster, 'only_node_snapshots' as note, count(*) as occurrences,
    'Snapshots show only the nodes that are down now, so they give no availability and no rate of faults. '
        || 'Ingest the output of sacctmgr show event, or slurmctld.log.' as message,
    true as affects_figures
from {{ ref('dim_node_states') }}
where cluster in (select cluster from {{ ref('dim_clusters') }} where not has_fault_records)
group by cluster

union all

select cluster, 'estimated_outages', count(*),
    count(*) || ' outage(s), such as one on ' || min(node) || ', have no recorded start or end, and count '
        || 'for as long as they can have lasted. Ingest sacctmgr show event for those days.',
    true
from {{ ref('int_slurm_faults') }}
where start_is_estimated or end_is_estimated
group by cluster

union all

select cluster, 'powered_down_nodes', count(distinct node),
    count(distinct node) || ' node(s) were powered down at times, which counts as in service and so raises '
        || 'the MTBI. Ingest its jobs, so that only allocated GPU-hours count.',
    true
from {{ ref('stg_slurm_node_states') }}
where condition = 'powered_down'
    and cluster in (select cluster from {{ ref('dim_clusters') }} where basis = 'in_service')
group by cluster

union all

-- sacctmgr is often exported in UTC, while the controller logs in local time.
select cluster, 'node_records_in_two_zones', count(*),
    count(*) || ' change(s) of state, such as one on ' || min(node) || ', are whole hours away from the same '
        || 'event in sacctmgr, so outages may count twice. Ingest each file again with its own --timezone.',
    true
from (
    select cluster, node, min(abs({{ seconds_between('events.started_at', 'others.started_at') }})) as apart_s
    from (
        select distinct cluster, node, started_at, reason from {{ ref('stg_slurm_node_states') }}
        where origin != 'event' and condition in ('down', 'drained')
    ) as others
    inner join (select * from {{ ref('stg_slurm_node_states') }} where origin = 'event') as events
        using (cluster, node, reason)
    group by cluster, node, others.started_at
) as nearest
-- Some zones are half an hour off, and the two clocks may round differently.
where apart_s between 1799 and 14 * 3600 + 1 and (apart_s + 1) % 1800 < 2
group by cluster
