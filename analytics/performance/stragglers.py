"""The nodes that slow jobs share and good jobs don't, from `fct_stragglers`."""

from dataclasses import dataclass, fields
from datetime import datetime
from itertools import groupby
from typing import Any

from fleetgauge.analytics.performance.separating_tests import separating_tests
from fleetgauge.analytics.reliability import Scope
from fleetgauge.analytics.scope_sql import on_platform, platform_parameters
from fleetgauge.warehouse import Warehouse

_SUSPECTS = f"""
    select fct_stragglers.*, gpus
    from fct_stragglers left join (select cluster, node, gpus from dim_nodes) using (cluster, node)
    where cluster = coalesce($cluster, cluster)
        and coalesce(started_at < $to_day::date, true)
    qualify bool_or({on_platform()} and coalesce(ended_at > $from_day::date, true))
        over (partition by straggler_id)
    order by straggler_id, node
"""
# A node of the same platform that is in service, was never suspected, and last kept pace.
_PARTNER = """
    select node
    from mart_job_pace as paces
    inner join fct_attempt_nodes using (cluster, attempt_id)
    anti join fct_stragglers using (cluster, node)
    anti join (from fct_node_outages where ended_at is null) using (cluster, node)
    anti join (from dim_nodes where in_service_to is not null) using (cluster, node)
    where cluster = ? and paces.platform is not distinct from ?
        and not is_slow and straggler_id is null
    order by paces.ended_at desc, node limit 1
"""


@dataclass(frozen=True)
class Straggler:
    """One spell. `fct_stragglers` describes the fields that are not described here."""

    straggler_id: str
    cluster: str
    node: str | None
    """None where the data can't separate the suspects."""
    nodes: tuple[str, ...]
    """The suspects."""
    suspects_by_speed: int
    started_at: datetime
    last_slow_at: datetime
    is_open: bool
    """Some suspect has neither been repaired nor kept pace since. Those are `open_nodes`."""
    open_nodes: tuple[str, ...]
    layer: str
    slow_attempts: int
    good_attempts: int
    step_ratio: float
    adjusted_p: float
    slowdown_gpu_hours: float | None
    excess_gpu_hours: float | None
    failed_tests: int
    passed_tests: int
    failed_test: str | None
    throttle_cause: str | None
    clock_ratio: float | None
    next_tests: tuple[str, ...]
    """Shell lines that would tell the suspects of an open spell apart. None is ever run."""


def stragglers(warehouse: Warehouse, scope: Scope) -> tuple[Straggler, ...]:
    """The spells that touch the period, each whole: open ones first, then the costliest."""
    rows = warehouse.rows(_SUSPECTS, platform_parameters(scope))
    names_cluster = len(warehouse.rows("select cluster from dim_clusters")) > 1
    found = [
        _straggler(warehouse, list(suspects), names_cluster)
        for _, suspects in groupby(rows, lambda row: row["straggler_id"])
    ]
    return tuple(sorted(found, key=lambda s: (not s.is_open, -round(s.excess_gpu_hours or 0, 3))))


def _straggler(
    warehouse: Warehouse, suspects: list[dict[str, Any]], names_cluster: bool
) -> Straggler:
    first = suspects[0]
    nodes = tuple(row["node"] for row in suspects)
    open_nodes = tuple(row["node"] for row in suspects if row["ended_at"] is None)
    tests: tuple[str, ...] = ()
    if len(nodes) > 1 and open_nodes:
        partners = warehouse.rows(_PARTNER, [first["cluster"], first["platform"]])
        tests = separating_tests(
            open_nodes,
            partner=partners[0]["node"] if partners else None,
            gpus_per_node=first["gpus"],
            cluster=first["cluster"] if names_cluster else None,
        )
    own = {
        "node": nodes[0] if len(nodes) == 1 else None,
        "nodes": nodes,
        "is_open": bool(open_nodes),
        "open_nodes": open_nodes,
        "next_tests": tests,
    }
    return Straggler(**{each.name: (first | own)[each.name] for each in fields(Straggler)})
