"""Which nodes are due for a check."""

from dataclasses import dataclass
from datetime import datetime

from fleetgauge.analytics.performance.checks.loading import IN_PLACE, load, place
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse

DUE = ("failed", "repaired", "new", "overdue")
"""The most pressing first."""
STATES = (*DUE, "current", "unknown", "out")
_REQUIREMENTS = f"""
    from (
        select
            cluster, requirement, is_level, due_days, as_of, count(*) as nodes,
            max(last_passed_at) as last_passed_at,
            {", ".join(f"count(*) filter (where state = '{s}') as {s}" for s in STATES)}
        from mart_check_cover where {IN_PLACE} group by all
    )
    order by cluster, not is_level, list_position(['node', 'rack'], requirement), requirement
"""
_DUE = f"from mart_check_cover where {IN_PLACE} and state in {DUE}"
_UNCHECKED = f"""
    select distinct cluster from dim_nodes anti join mart_check_cover using (cluster)
    where {IN_PLACE} order by cluster
"""


@dataclass(frozen=True)
class Requirement:
    """A cluster's nodes, counted by their state in `mart_check_cover`."""

    cluster: str
    requirement: str
    is_level: bool
    due_days: float
    as_of: datetime
    last_passed_at: datetime | None
    nodes: int
    failed: int
    repaired: int
    new: int
    overdue: int
    current: int
    unknown: int
    out: int


@dataclass(frozen=True)
class DueNode:
    """A row of `mart_check_cover`, which describes each field."""

    cluster: str
    node: str
    requirement: str
    state: str
    last_passed_at: datetime | None
    days_overdue: float | None


@dataclass(frozen=True)
class Cover:
    nodes_due: int | None
    """Each counts once. None where no node has a requirement."""
    requirements: list[Requirement]
    due: list[DueNode]
    clusters_unchecked: list[str]
    """With no check on record at node, rack or multi-rack level, so that nothing is due there."""


def check_cover(warehouse: Warehouse, scope: Scope, limit: int | None = None) -> Cover:
    """As of the end of each cluster's records."""
    requirements = load(warehouse, Requirement, _REQUIREMENTS, place(scope))
    (due,) = warehouse.rows(f"select count(distinct (cluster, node)) as n {_DUE}", place(scope))
    return Cover(
        due["n"] if requirements else None,
        requirements,
        load(
            warehouse,
            DueNode,
            f"{_DUE} order by list_position({list(DUE)}, state), days_overdue desc nulls last, "
            "cluster, node, requirement limit $limit",
            place(scope) | {"limit": limit},
        ),
        [row["cluster"] for row in warehouse.rows(_UNCHECKED, place(scope))],
    )
