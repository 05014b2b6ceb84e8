-- One row per cluster and reason to doubt its GPU-hours.
with clusters as (
    select * from {{ ref('int_clusters') }}
),

silences as (
    select *, {{ days_between('from_day', 'to_day') }} as days
    from (
        select cluster, 'job' as kind, from_day, to_day from {{ ref('int_job_gaps') }}
        union all
        select cluster, 'fault', from_day, to_day from {{ ref('int_list_gaps') }}
    ) as gaps
)

select cluster, 'no_exposure' as note, 1::bigint as occurrences,
    'It has faults or interruptions but no GPU-hours to set them against, so it has no MTBI. '
        || 'Ingest its inventory or jobs, or ingest the file again with `--nodes` and `--gpus-per-node`, '
        || 'or with `--cluster`.' as message
from clusters
where basis is null and observed_from is not null

union all

select cluster, 'more_nodes_than_declared', count(*),
    'Its records name ' || count(*) || ' nodes, but --nodes said ' || max(declared_nodes) || '. All of them count.'
from {{ ref('int_declared_nodes') }}
where declared_nodes is not null
group by cluster
having count(*) > max(declared_nodes)

union all

select cluster, 'silent_' || kind || 's', sum(days)::bigint,
    'No ' || kind || ' is on record for ' || max(days) || ' days from '
        || max_by(from_day, lpad(days::string, 6, '0') || from_day::string)
        || case kind
            when 'job' then '. If an export is missing or a date is mistyped, the figures are wrong; '
                || '--from and --to leave those days out.'
            else ', which is too long to be chance, so they count as unwatched where no kernel log covers them. '
                || 'Ingest the missing export, or correct a mistyped date. If the list is complete, '
                || 'say so with --start-date and --as-of.'
        end
from silences
group by cluster, kind

union all

select cluster, note, max(nodes),
    max(nodes) || ' node(s), ' || max_by(
        case
            when grouping_name like 'name/%' then first_node || ' to ' || last_node
            else 'those of ' || grouping_name || ' ' || group_name
        end
            || ', have no fault on record from ' || from_day || ' to ' || to_day,
        lpad(nodes::string, 9, '0') || from_day || to_day || grouping_name || group_name
    ) || ', while the others had many. ' || case note
        when 'undated_nodes'
            then 'If they were not in service then, the MTBI may be too high; '
                || 'give the inventory in_service_from and in_service_to.'
        else 'They count as unwatched then; ingest their faults or their kernel logs.'
    end
from {{ ref('int_silent_groups') }}
group by cluster, note

union all

select cluster, 'cluster_spellings', spellings,
    'The clusters ' || first_spelling || ' and ' || last_spelling
        || ' differ only in case, but count apart, so their faults, '
        || 'jobs and nodes do not meet. Forget the files of one, and ingest them with the other spelling.'
from (
    select
        cluster, count(*) over alike as spellings, min(cluster) over alike as first_spelling,
        max(cluster) over alike as last_spelling
    from clusters
    window alike as (partition by lower(cluster))
) as spelled
where spellings > 1

union all

select cluster, 'unknown_ends', count(*),
    'The end of ' || count(*) || ' outage(s) is unknown, the first on ' || min(started_at)::date::string
        || '. They count as faults, '
        || 'but a period with one has no availability. Add the column ended_at to the faults, or name it with '
        || '--map ended_at=COLUMN, and give each a time or the word open.'
from {{ ref('int_node_outages') }}
where end_is_unknown
group by cluster
