"""The nodes that slow jobs share and good jobs don't, from `fct_stragglers`."""

from dataclasses import dataclass, fields
from datetime import datetime
from itertools import groupby
from typing import Any

from fleetgauge.analytics.performance.separating_tests import CONTROLS, separating_tests
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import on_platform, platform_parameters
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

_SUSPECTS = f"""
    select fct_stragglers.*, gpus as gpus_per_node, domain
    from fct_stragglers
    left join (select cluster, node, gpus, domain from dim_nodes) using (cluster, node)
    where cluster = coalesce($cluster, cluster)
        and coalesce(started_at < $to_day::date, true)
    qualify bool_or({on_platform()} and coalesce(ended_at > $from_day::date, true))
        over (partition by straggler_id)
    order by straggler_id, node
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
    gpus_per_node: int | None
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


@cached_per_build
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
        domains = list({row["domain"] for row in suspects} - {None})
        good = warehouse.rows(
            "from control_nodes(?, ?, ?) limit ?",
            [first["cluster"], first["platform"], domains, 1 + CONTROLS],
        )
        tests = separating_tests(
            open_nodes,
            partner=good[0]["node"] if good else None,
            controls=[row["node"] for row in good[1:]],
            gpus_per_node=first["gpus_per_node"],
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
