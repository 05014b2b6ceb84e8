"""Reads a History from the warehouse."""

import pandas as pd

from fleetgauge.analytics.firmware import Subject
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.spares.history import NO_ID, History
from fleetgauge.warehouse import Warehouse

_INSTALLED = """
    select
        cluster, simulated, from_at, to_at, domain,
        installed_at as started_at, removed_at as ended_at, removed_at = to_at as is_open,
        count(*) as nodes, sum(gpus) as gpus
    from spares_service(?, ?, ?, ?)
    group by all
    order by all
"""


def load_history(
    warehouse: Warehouse, scope: Scope | None = None, platform: str | None = None
) -> History | None:
    """The unplanned outages of clusters with an inventory and listed faults, if there are any."""
    parameters = [*(scope or Scope()).arguments, platform]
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

    outages = warehouse.sql("from spares_outages(?, ?, ?, ?)", parameters)
    (unwatched,) = warehouse.rows("from spares_unwatched(?, ?, ?, ?)", parameters)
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
        "from spares_version_shares(?, ?, ?, ?, ?, ?, ?)",
        [subject.name, subject.baseline, subject.candidate, *scope.arguments, platform],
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
