"""Reads a History from the warehouse."""

import pandas as pd

from fleetgauge.analytics.firmware import Subject
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import scope_parameters
from fleetgauge.analytics.spares.history import NO_ID, History
from fleetgauge.warehouse import Warehouse

# An outage known only from logs lasts as long as its errors, which says nothing of the repair.
_FLEET = """
    with clusters as (
        select
            cluster,
            simulated,
            greatest(observed_from, $from_day::date)::timestamp as from_at,
            least(watched_to, $to_day::date) as to_at
        from dim_clusters
        inner join (
            select cluster, max(ended_at) as watched_to
            from fct_exposure
            where kind = 'installed' and is_counted and coalesce(started_at < $to_day::date, true)
            group by cluster
        ) using (cluster)
        where has_availability and has_listed_faults and from_at < to_at
            and coalesce(cluster = $cluster::varchar, true)
    ),

    placed as (
        select
            *,
            coalesce(domain, rack) as place,
            count(*) over (partition by cluster, coalesce(domain, rack)) as domain_nodes
        from dim_nodes
        inner join clusters using (cluster)
        where gpus > 0 and ($platform::varchar is null or lower(platform) = $platform::varchar)
    ),

    nodes as (
        select
            cluster, node, from_at, to_at, simulated,
            case when place is not null and domain_nodes > 1
                then dense_rank() over (order by cluster, place) end as domain
        from placed
    ),

    spans as (
        select
            cluster, node, gpus, domain, simulated, from_at, to_at,
            greatest(started_at, from_at) as installed_at,
            least(ended_at, to_at) as removed_at
        from fct_exposure
        inner join nodes using (cluster, node)
        where kind = 'installed' and is_counted and installed_at < removed_at
    )
"""

_INSTALLED = f"""{_FLEET}
    select
        cluster, simulated, from_at, to_at, domain,
        installed_at as started_at, removed_at as ended_at, removed_at = to_at as is_open,
        count(*) as nodes, sum(gpus) as gpus
    from spans
    group by all
    order by all
"""

_UNWATCHED = f"""{_FLEET}
    select count(*) as nodes, coalesce(sum(gpus), 0) as gpus
    from fct_exposure
    inner join nodes using (cluster, node)
    where kind = 'installed' and not is_counted and started_at < to_at and ended_at >= to_at
"""

_OUTAGES = f"""{_FLEET},
    released as (
        select outage_id, max(released_at) as released_at
        from fct_repairs as repairs
        inner join fct_node_outages as outages using (cluster, node)
        where repaired_at between outages.started_at and outages.ended_at
        group by outage_id
    ),

    -- Quarantine runs on to the release, or to the node's next outage.
    held as (
        select
            outage_id, cluster, node, started_at, ended_at, planned,
            lead(started_at) over of_node as next_at,
            case when ended_at is not null
                then least(greatest(ended_at, released_at), next_at) end as back_at
        from fct_node_outages
        left join released using (outage_id)
        window of_node as (partition by cluster, node order by started_at)
    ),

    -- A node that ran jobs for a day while its ticket was open was back, and nobody closed it.
    worked as (
        select
            outage_id,
            min(held_from) as worked_at,
            sum(epoch(least(held_to, ended_at, to_at) - held_from))
                filter (where held_from < coalesce(ended_at, to_at)) >= 86400 as is_stale
        from held
        inner join clusters using (cluster)
        inner join fct_attempt_nodes using (cluster, node)
        where not planned and least(ended_at, to_at) - started_at > interval 14 days
            and held_from > started_at and held_from < to_at
        group by outage_id
    ),

    seen as (
        select
            cluster, node, domain, installed_at, removed_at, to_at, incident_id, is_shared,
            end_is_unknown,
            held.started_at as began_at,
            case when is_stale then worked_at else back_at end as back_at,
            least(next_at, worked_at) as seen_again_at,
            not (is_shared or is_own_fault) as is_repeat
        from held
        inner join fct_node_failures using (outage_id, cluster, node)
        left join worked using (outage_id)
        inner join spans using (cluster, node)
    ),

    clipped as (
        select
            *,
            greatest(began_at, installed_at) as started_at,
            least(back_at, removed_at) as ended_at,
            -- An end that nobody knows is censored at once, and is no instant repair.
            (coalesce(back_at > removed_at, true) and removed_at = to_at)
                or (end_is_unknown and back_at = began_at) as is_open,
            began_at < installed_at as is_carried_in
        from seen
        where began_at < removed_at
            and (not is_carried_in or coalesce(back_at > installed_at, true))
    ),

    -- A spell of service that another follows is a change of description, and no departure.
    departures as (
        select cluster, node, max(removed_at) as removed_at
        from spans
        group by cluster, node, to_at
        having max(removed_at) < to_at
    ),

    -- Where a whole batch leaves, those of it that happen to be down were not lost.
    scrapped as (
        select cluster, node, removed_at as scrapped_at
        from departures
        left join (select distinct cluster, node, ended_at as removed_at, 1 as down from clipped)
            using (cluster, node, removed_at)
        qualify avg(coalesce(down, 0)) over (partition by cluster, removed_at::date) > 0.5
    )

    select
        clipped.cluster, clipped.node, domain, began_at, started_at, ended_at, is_open,
        is_carried_in, is_repeat, installed_at, seen_again_at, scrapped_at,
        case when is_shared and not is_carried_in then incident_id end as incident_id
    from clipped
    left join scrapped on scrapped.cluster = clipped.cluster and scrapped.node = clipped.node
        and scrapped_at = ended_at
    order by started_at, clipped.cluster, clipped.node
"""

_VERSIONS = f"""{_FLEET},
    versions as (
        select
            cluster, node, installed_at,
            coalesce(sum(greatest(
                epoch(least(ended_at, removed_at) - greatest(started_at, installed_at)), 0
            )) filter (where is_candidate), 0) as candidate_s
        from spans
        inner join version_spans($subject, $baseline, $candidate, $cluster) using (cluster, node)
        where started_at < removed_at and ended_at > installed_at
        group by all
    )

    select
        coalesce(sum(gpus * candidate_s) / sum(gpu_s), 0) as done,
        coalesce(sum(gpu_s) filter (where candidate_s is not null) / sum(gpu_s), 0) as eligible
    from (select *, gpus * epoch(removed_at - installed_at) as gpu_s from spans) as timed
    left join versions using (cluster, node, installed_at)
"""


def load_history(
    warehouse: Warehouse, scope: Scope | None = None, platform: str | None = None
) -> History | None:
    """The unplanned outages of clusters with an inventory and listed faults, if there are any."""
    parameters = scope_parameters(scope or Scope()) | {"platform": platform}
    installed = warehouse.sql(_INSTALLED, parameters)
    if installed.empty:
        return None
    first, day = installed["from_at"].min(), pd.Timedelta(days=1)

    def in_days(rows: pd.DataFrame, *kept: str) -> pd.DataFrame:
        return rows[["is_open", *kept]].assign(
            start=(rows["started_at"] - first) / day,
            end=(rows["ended_at"] - first) / day,
            domain=rows["domain"].fillna(NO_ID).astype(int),
        )

    outages = warehouse.sql(_OUTAGES, parameters)
    (unwatched,) = warehouse.rows(_UNWATCHED, parameters)
    return History(
        days=(installed["to_at"].max() - first) / day,
        outages=in_days(outages, "cluster", "node", "is_carried_in", "is_repeat").assign(
            event=pd.factorize(outages["incident_id"])[0],
            days_before=(outages["started_at"] - outages["began_at"]).dt.total_seconds() / 86400,
            joined=(outages["installed_at"] - first) / day,
            seen_again=(outages["seen_again_at"] - first) / day,
            scrapped=(outages["scrapped_at"] - first) / day,
        ),
        installed=in_days(installed, "nodes", "gpus"),
        first_day=first.date(),
        clusters=tuple(sorted(set(installed["cluster"]))),
        simulated=bool(installed["simulated"].any()),
        platform=platform,
        unwatched=(unwatched["nodes"], round(unwatched["gpus"])),
    )


def load_version_shares(
    warehouse: Warehouse, scope: Scope, platform: str | None, subject: Subject
) -> tuple[float, float]:
    """Of a history's GPU time: the share on the candidate, and on nodes that ran either version."""
    (row,) = warehouse.rows(
        _VERSIONS, scope_parameters(scope) | subject.arguments | {"platform": platform}
    )
    return row["done"], row["eligible"]


def load_inventory(warehouse: Warehouse, scope: Scope) -> tuple[int, int, bool]:
    """The GPU nodes and GPUs that have not left service, and whether any are simulated."""
    (row,) = warehouse.rows(
        "select count(*) as nodes, coalesce(sum(gpus), 0) as gpus, "
        "bool_or(simulated) as simulated from dim_nodes left join dim_clusters using (cluster) "
        "where gpus > 0 and coalesce(cluster = $cluster::varchar, true) "
        "and coalesce(in_service_to >= $to_day::date, in_service_to is null) "
        "and coalesce(in_service_from < $to_day::date, true)",
        {"cluster": scope.cluster, "to_day": scope.to_day},
    )
    return row["nodes"], int(row["gpus"]), bool(row["simulated"])
