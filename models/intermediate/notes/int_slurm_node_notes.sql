-- One row per cluster and reason to doubt what Slurm's node records say of it.
{{ config(materialized='ephemeral') }}

select cluster, 'only_node_snapshots' as note, count(*) as occurrences,
    'Snapshots show only the nodes that are down now, so they give no availability and no rate of faults. '
        || 'Ingest the output of sacctmgr show event, or slurmctld.log.' as message,
    true as affects_figures
from {{ ref('int_node_states') }}
where cluster in (select cluster from {{ ref('int_clusters') }} where not has_fault_records)
group by cluster

union all

select cluster, 'powered_down_nodes', count(distinct node),
    count(distinct node) || ' node(s) were powered down at times, which counts as in service and so raises '
        || 'the MTBI. Ingest its jobs, so that only allocated GPU-hours count.',
    true
from {{ ref('int_deduped_node_states') }}
where condition = 'powered_down'
    and cluster in (select cluster from {{ ref('int_clusters') }} where basis = 'in_service')
group by cluster
