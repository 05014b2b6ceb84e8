-- One row per cluster and reason to doubt its count of interruptions.
with clusters as (
    select * from {{ ref('dim_clusters') }}
)

select cluster, 'no_fault_records' as note, 1::bigint as occurrences,
    'It has no fault records, so only NODE_FAIL and BOOT_FAIL count and the true MTBI may be lower. '
        || 'Ingest its faults or node events.' as message
from clusters
where basis = 'allocated' and not has_fault_records
    and cluster not in (select cluster from {{ ref('stg_interruptions') }})

union all

select cluster, 'jobs_without_nodes', count(*),
    count(*) || ' failed attempt(s) list no nodes, so no fault can explain them. Export the column nodes.'
from {{ ref('fct_job_attempts') }} as attempts
inner join clusters using (cluster)
where has_fault_records and gpus > 0 and started_at is not null
    and not exists (select 1 from {{ ref('int_attempt_places') }} as places where places.attempt_id = attempts.attempt_id)
    and outcome in ('FAILED', 'REQUEUED', 'CANCELLED', 'TIMEOUT')
group by cluster

union all

select cluster, 'uncounted_interruptions', count(*),
    count(*) || ' interruption(s) are left out: they fall outside the observed window, or on a node or job '
        || 'with no GPU in service. See fct_interruptions where not is_counted.'
from {{ ref('int_judged_interruptions') }}
where not is_counted and detected_by != 'training' and coalesce(correction, '') not in ('excluded', 'merged')
group by cluster

union all

select faults.cluster, 'unknown_nodes', count(distinct faults.node),
    count(distinct faults.node) || ' node(s) with faults, such as ' || min(faults.node)
        || ', are not in its inventory, so their GPU-hours and downtime are missing. Add them, or correct the names.'
from {{ ref('int_recorded_faults') }} as faults
inner join {{ ref('dim_nodes') }} as nodes on nodes.cluster = faults.cluster and nodes.node = faults.node
where nodes.gpus is null and faults.cluster in (select cluster from {{ ref('dim_nodes') }} where gpus > 0)
group by faults.cluster

union all

select cluster, 'unplaced_faults', count(*),
    count(*) || ' fault(s), such as one on ' || min(component || ' ' || component_name)
        || ', reach no node of the inventory, so they cause no outage or interruption here.'
from {{ ref('int_recorded_faults') }}
where is_job_killing and not (component in ('filesystem', 'switch') and cluster in (select cluster from clusters where basis = 'allocated'))
    and fault_id not in (select fault_id from {{ ref('int_fault_nodes') }})
group by cluster

union all

select cluster, 'ambiguous_nodes', count(distinct node),
    count(distinct node) || ' node(s), such as ' || min(node)
        || ', are in several clusters, and rows that name none went here. Forget that file and ingest it with --cluster.'
from {{ ref('stg_node_names') }}
where is_ambiguous
group by cluster

union all

select null, 'unapplied_overrides', count(*),
    count(*) || ' line(s) of overrides.csv had no effect. Line ' || min(line) || min_by(case
        when status = 'chained' then ' merges into an interruption that is itself merged'
        else ' names ' || case when interruption_id is null then stated_id else value end || ', which is no interruption'
    end, line) || '. Correct or remove it; fct_overrides lists them all.'
from {{ ref('fct_overrides') }}
where status in ('unmatched', 'chained')
having count(*) > 0
