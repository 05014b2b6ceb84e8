-- One row per cluster and reason to doubt its GPU-hours.
with clusters as (
    select * from {{ ref('dim_clusters') }}
)

select cluster, 'no_exposure' as note, 1::bigint as occurrences,
    'It has faults or interruptions but no GPU-hours to set them against, so it has no MTBI. '
        || 'Ingest its inventory or jobs, or ingest the file again with --nodes and --gpus-per-node, '
        || 'or with --cluster.' as message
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
    'No ' || kind || ' is on record for ' || max(days) || ' days from ' || max_by(silent_from, lpad(days::string, 6, '0') || silent_from::string)
        || '. If an export is missing or a date is mistyped, the figures are wrong; --from and --to leave those days out.'
from {{ ref('int_silent_stretches') }}
group by cluster, kind

union all

select min(cluster), 'cluster_spellings', count(*),
    'The clusters ' || min(cluster) || ' and ' || max(cluster) || ' differ only in case, but count apart, so their faults, '
        || 'jobs and nodes do not meet. Forget the files of one, and ingest them with the other spelling.'
from clusters
group by lower(cluster)
having count(*) > 1

union all

select cluster, 'unknown_ends', count(*),
    'The end of ' || count(*) || ' outage(s) is unknown, the first on ' || min(started_at)::date::string || '. They count as faults, '
        || 'but a period with one has no availability. Add the column ended_at to the faults, or name it with '
        || '--map ended_at=COLUMN, and give each a time or the word open.'
from {{ ref('fct_node_outages') }}
where end_is_unknown
group by cluster
