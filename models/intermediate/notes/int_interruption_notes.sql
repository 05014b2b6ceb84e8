-- One row per cluster and reason to doubt its count of interruptions.
with clusters as (
    select * from {{ ref('int_clusters') }}
)

select cluster, 'no_fault_records' as note, 1::bigint as occurrences,
    'It has no fault records, so only NODE_FAIL and BOOT_FAIL count and the true MTBI may be lower. '
        || 'Ingest its faults or node events.' as message
from clusters
where basis = 'allocated' and not has_fault_records
    and cluster not in (select cluster from {{ ref('int_deduped_interruptions') }})

union all

select cluster, 'unwatched_failures', count(*),
    count(*)
        || ' job failure(s) with no known cause came where nothing recorded faults, so the true MTBI may be lower. '
        || 'Ingest the node events, faults or kernel logs of those days; fct_blind_spots lists them.'
from {{ ref('int_attribution_gaps') }}
inner join {{ ref('int_unwatched_stops') }} using (stop_id)
inner join clusters using (cluster)
where kind != 'unattributed' and not is_left_out
    and (has_fault_records or cluster in (select cluster from {{ ref('int_deduped_interruptions') }}))
group by cluster

union all

select cluster, 'ambiguous_nodes', count(distinct node),
    count(distinct node) || ' node(s), such as ' || min(node)
        || ', are in several clusters, and rows that name none went here. '
        || 'Forget that file and ingest it with `--cluster`.'
from {{ ref('int_node_names') }}
where is_ambiguous
group by cluster

union all

select null, 'unapplied_overrides', count(*),
    count(*) || ' line(s) of overrides.csv had no effect. Line ' || min(line) || min_by(case
        when status = 'chained' then ' merges into an interruption that is itself merged'
        else ' names ' || case when interruption_id is null then stated_id else value end
            || ', which is no interruption'
    end, line) || '. Correct or remove it; fct_overrides lists them all.'
from {{ ref('int_overrides') }}
where status in ('unmatched', 'chained')
having count(*) > 0

union all

select cluster, 'clock_shift', explained,
    'Its faults seem to be timed '
        || case when ahead_hours % 1 = 0 then abs(ahead_hours)::bigint::string else abs(ahead_hours)::string end
        || ' hour(s) ' || case when ahead_hours > 0 then 'ahead of' else 'behind' end
        || ' its jobs: shifted so, they explain '
        || explained || ' failed jobs, and as read ' || explained_as_read || '. If local times were read as UTC, run '
        || concat_ws(
            ' or, if the jobs have them, ', {{ ingest_in_zone('fault_path', 'ahead_hours') }},
            {{ ingest_in_zone('job_path', '-ahead_hours') }}
        )
        || ', and likewise for files like it. The zone of the site, such as Europe/Berlin, is better, '
        || 'as it follows summer time.'
from {{ ref('int_clock_shifts') }}
