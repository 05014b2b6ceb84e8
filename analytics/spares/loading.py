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
            least(observed_to, $to_day::date)::timestamp as to_at
        from dim_clusters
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
            cluster, node, from_at, to_at, simulated, domain_nodes,
            case when place is not null and domain_nodes > 1
                then dense_rank() over (order by cluster, place) end as domain
        from placed
    ),

    spans as (
        select
            cluster, node, gpus, domain, domain_nodes, simulated, from_at, to_at,
            greatest(started_at, from_at) as installed_at,
            least(ended_at, to_at) as removed_at
        from fct_exposure
        inner join nodes using (cluster, node)
        where kind = 'installed' and installed_at < removed_at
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
            cluster, node, started_at, planned, first_fault_id,
            case when ended_at is not null then least(
                greatest(ended_at, released_at),
                lead(started_at) over (partition by cluster, node order by started_at)
            ) end as back_at
        from fct_node_outages
        left join released using (outage_id)
    ),

    seen as (
        select
            cluster, node, domain, domain_nodes, first_fault_id,
            greatest(held.started_at, installed_at) as started_at,
            least(back_at, removed_at) as ended_at,
            coalesce(back_at > removed_at, true) and removed_at = to_at as is_open,
            held.started_at < installed_at as is_carried_in
        from held
        inner join spans using (cluster, node)
        where not planned and held.started_at < removed_at
            and (held.started_at >= installed_at or coalesce(back_at > installed_at, true))
    ),

    -- Slurm lists a domain's fault as a drain of each node, when a check or a timeout finds it.
    -- Some nodes were down already, and some are never drained.
    judged as (
        select
            seen.*,
            domain is not null and not is_carried_in and (
                coalesce(faults.component != 'node', false)
                or 0.75 * domain_nodes <= count(distinct seen.node) over (
                    partition by domain order by seen.started_at
                    range between interval 30 minutes preceding and interval 30 minutes following
                )
            ) as is_wide
        from seen
        left join fct_faults as faults on faults.fault_id = seen.first_fault_id
    )

    select
        domain, started_at, ended_at, is_open, is_carried_in, is_wide,
        is_wide and coalesce(
            started_at - lag(started_at) over (partition by domain, is_wide order by started_at)
                > interval 30 minutes,
            true
        ) as begins_event
    from judged
    order by domain, started_at, begins_event desc, ended_at, is_open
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
    outages["event"] = outages["begins_event"].cumsum().where(outages["is_wide"], NO_ID)
    return History(
        days=(installed["to_at"].max() - first) / day,
        outages=in_days(outages, "event", "is_carried_in"),
        installed=in_days(installed, "nodes", "gpus"),
        first_day=first.date(),
        clusters=tuple(sorted(set(installed["cluster"]))),
        simulated=bool(installed["simulated"].any()),
        platform=platform,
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
