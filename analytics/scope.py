"""The period, cluster and platform that a question is about, and checks that they exist."""

from dataclasses import dataclass, replace
from datetime import date

from fleetgauge.warehouse import UsageError, Warehouse


@dataclass(frozen=True)
class Scope:
    """A period in UTC days, its end excluded, a cluster and a platform. None means all."""

    from_day: date | None = None
    to_day: date | None = None
    cluster: str | None = None
    platform: str | None = None
    """An analysis that can't be limited to one platform raises UsageError if this is set."""

    def __post_init__(self) -> None:
        if self.from_day and self.to_day and self.to_day <= self.from_day:
            raise UsageError(
                f"--to {self.to_day} must be after --from {self.from_day}, as the end is excluded."
            )

    @property
    def arguments(self) -> list[object]:
        """The period and the cluster, in the order in which the stored macros take them."""
        if self.platform is not None:
            raise UsageError("This analysis can't be limited to one platform; choose all of them.")
        return [self.from_day, self.to_day, self.cluster]

    def on_all_platforms(self) -> "Scope":
        return replace(self, platform=None)

    def call(self, macro: str, *leading: object, **named: object) -> tuple[str, list[object]]:
        """SQL that calls a stored macro which takes `only_platform`, and its parameters."""
        named["only_platform"] = self.platform
        values = [*leading, *self.on_all_platforms().arguments]
        marks = ["?"] * len(values) + [f"{name} := ?" for name in named]
        return f"{macro}({', '.join(marks)})", [*values, *named.values()]

    def query(self, macro: str, *leading: object, **named: object) -> tuple[str, list[object]]:
        """Like `call`, but a whole query."""
        call, parameters = self.call(macro, *leading, **named)
        return f"from {call}", parameters


def is_simulated(warehouse: Warehouse, cluster: str | None = None) -> bool:
    """Whether a cluster's records are simulated or, with none named, any cluster's."""
    query = "from dim_clusters where simulated and cluster = coalesce(?::varchar, cluster)"
    return bool(warehouse.rows(query, [cluster]))


def has_simulated_files(warehouse: Warehouse) -> bool:
    """Unlike `is_simulated`, it also sees files that name no cluster."""
    return bool(warehouse.rows("from dim_sources where simulated limit 1"))


def require_cluster(warehouse: Warehouse, cluster: str | None) -> None:
    """A misspelt cluster is an error, since its empty answer would read as good news."""
    if cluster is None or warehouse.rows("from dim_clusters where cluster = ?", [cluster]):
        return
    query = "select cluster from dim_clusters union select cluster from fct_goodput order by 1"
    known = [row["cluster"] for row in warehouse.rows(query)]
    if cluster not in known:
        raise UsageError(f"There is no cluster {cluster}; there is {', '.join(known) or 'none'}.")


def cluster_periods(warehouse: Warehouse) -> dict[str, tuple[date, date] | None]:
    """Each cluster's first day on record and the day after its last, if it has any."""
    # Training logs give a cluster a ledger even on days for which it has no other record.
    rows = warehouse.rows(
        "select cluster, min(observed_from) as first, max(observed_to) as after from ("
        "select cluster, observed_from, observed_to from dim_clusters "
        "union all select cluster, day, day + 1 from mart_goodput_pooled"
        ") group by cluster order by cluster"
    )
    return {row["cluster"]: row["first"] and (row["first"], row["after"]) for row in rows}


def platforms(warehouse: Warehouse, cluster: str | None = None) -> dict[str, list[str]]:
    """Each platform of the inventory, with the clusters that have it."""
    rows = warehouse.rows(
        "select platform, list(distinct cluster order by cluster) as clusters from dim_nodes "
        "where platform is not null and cluster = coalesce(?::varchar, cluster) "
        "group by 1 order by 1",
        [cluster],
    )
    return {row["platform"]: row["clusters"] for row in rows}


def require_platform(warehouse: Warehouse, scope: Scope) -> None:
    if scope.platform is None or scope.platform in (known := platforms(warehouse, scope.cluster)):
        return
    where = f" in the cluster {scope.cluster}" if scope.cluster else ""
    others = ", ".join(known) or "none, so ingest an inventory with a platform column"
    raise UsageError(f"There is no platform {scope.platform}{where}; there is {others}.")
