"""Lets an analysis that knows only clusters answer for a platform, where that is exact."""

from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse


def as_cluster(warehouse: Warehouse, scope: Scope) -> Scope | None:
    """The same nodes as a scope of clusters, or None where the platform shares a cluster."""
    if scope.platform is None:
        return scope
    rows = warehouse.rows(
        """
        select cluster, count(*) filter (platform = $platform) as own, count(*) as nodes
        from dim_clusters left join (from dim_nodes where coalesce(gpus, 1) > 0) using (cluster)
        where cluster = coalesce($cluster, cluster) group by cluster
        """,
        {"cluster": scope.cluster, "platform": scope.platform},
    )
    holding = [row for row in rows if row["own"]]
    if not holding or any(row["own"] < row["nodes"] for row in holding):
        return None
    if len(holding) == 1:
        return Scope(scope.from_day, scope.to_day, holding[0]["cluster"])
    return scope.on_all_platforms() if holding == rows else None
