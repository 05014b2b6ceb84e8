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
# Nodes of the same platform that are in service, were never suspected, and lately kept pace: a
# partner, then controls. Pairs are peers only if all cross the network, so they avoid its domain.
_GOOD_NODES = f"""
    with good as (
        select node, coalesce(domain, node) as place, max(paces.ended_at) as kept_pace_at
        from mart_job_pace as paces
        inner join fct_attempt_nodes using (cluster, attempt_id)
        left join (select cluster, node, domain, in_service_to from dim_nodes) using (cluster, node)
        anti join fct_stragglers using (cluster, node)
        anti join (from fct_node_outages where ended_at is null) using (cluster, node)
        where cluster = ? and paces.platform is not distinct from ?
            and not is_slow and straggler_id is null and in_service_to is null
        group by node, place
    ),
    ranked as (
        select *, row_number() over best as rank, first(place) over best as partners_place
        from good
        window best as (order by list_contains(?::varchar[], place), kept_pace_at desc, node)
    )
    select node from ranked order by rank > 1, place = partners_place, rank limit {1 + CONTROLS}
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
        good = warehouse.rows(_GOOD_NODES, [first["cluster"], first["platform"], domains])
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
