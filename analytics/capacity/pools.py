"""Pools: the nodes of one cluster that have the same number of GPUs, and so can trade places."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from random import Random
from typing import Any, NamedTuple

from fleetgauge.analytics.scope import Scope, require_cluster
from fleetgauge.warehouse import Warehouse


class Absence(NamedTuple):
    """A node is down or not installed. Times are seconds from the start of the period."""

    node: int
    started_s: float
    ended_s: float


@dataclass(frozen=True)
class Pool:
    """Nodes are numbered from 0, and one node's absences neither overlap nor leave the period."""

    cluster: str
    node_gpus: int
    from_day: date
    to_day: date
    blocks: list[str | None]
    """Each node's Slurm block or NVLink domain. The nodes of a block are neighbours."""
    absences: list[Absence]
    located_nodes: int = 0
    """So many nodes, the first, have a block or a rack and are in physical order."""
    planning_nodes: int | None = None
    """The first of Slurm's BlockSizes, where a topology file gives it."""
    outages: int | None = None
    """How many of the absences are outages. None where the cluster has no record of them."""
    simulated: bool = False

    @property
    def nodes(self) -> int:
        return len(self.blocks)

    @property
    def duration_s(self) -> float:
        return (self.to_day - self.from_day).total_seconds()

    @property
    def in_service_gpu_hours(self) -> float:
        absent_s = sum(absence.ended_s - absence.started_s for absence in self.absences)
        return (self.nodes * self.duration_s - absent_s) * self.node_gpus / 3600

    @property
    def block_nodes(self) -> int | None:
        """The commonest size of a block. None where no node has one."""
        sizes = Counter(Counter(block for block in self.blocks if block is not None).values())
        return max(sizes, key=lambda size: (sizes[size], size), default=None)

    def positions(self, seed: int) -> list[int]:
        """Each node's place in a row. Those with no known place follow the rest, shuffled."""
        unlocated = list(range(self.located_nodes, self.nodes))
        Random(seed).shuffle(unlocated)
        return [*range(self.located_nodes), *unlocated]


_SPANS = """
    select
        node, kind,
        epoch(greatest(started_at, $first_day::timestamp) - $first_day::timestamp) as started_s,
        epoch(least(ended_at, $end_day::timestamp) - $first_day::timestamp) as ended_s
    from fct_exposure
    where cluster = $cluster and kind in ('installed', 'down')
        and ended_at > $first_day and started_at < $end_day
    order by node, started_s
"""


def load_pools(warehouse: Warehouse, scope: Scope) -> list[Pool]:
    """The pools that were installed in the period, clipped to their cluster's observed window."""
    require_cluster(warehouse, scope.cluster)
    pools = []
    for window in warehouse.rows("from observed_periods(?, ?, ?)", scope.arguments):
        period = {name: window[name] for name in ("cluster", "first_day", "end_day")}
        nodes = warehouse.rows("from pool_nodes($cluster, $first_day, $end_day)", period)
        spans = {
            node: list(own)
            for node, own in groupby(warehouse.rows(_SPANS, period), lambda span: span["node"])
        }
        for size in sorted({node["gpus"] for node in nodes}):
            pools.append(_pool(window, [node for node in nodes if node["gpus"] == size], spans))
    return pools


def _pool(
    window: dict[str, Any], nodes: list[dict[str, Any]], spans: dict[str, list[dict[str, Any]]]
) -> Pool:
    nodes = _in_physical_order(nodes)
    duration_s = (window["end_day"] - window["first_day"]).total_seconds()
    absences, outages = [], 0
    for number, node in enumerate(nodes):
        installed_until_s = 0.0
        for span in spans[node["node"]]:
            if span["kind"] == "down":
                absences.append(Absence(number, span["started_s"], span["ended_s"]))
                outages += 1
            else:
                absences.append(Absence(number, installed_until_s, span["started_s"]))
                installed_until_s = span["ended_s"]
        absences.append(Absence(number, installed_until_s, duration_s))
    stated = [int(node["block_sizes"].split(",")[0]) for node in nodes if node["block_sizes"]]
    return Pool(
        window["cluster"],
        nodes[0]["gpus"],
        window["first_day"],
        window["end_day"],
        blocks=[node["domain"] for node in nodes],
        absences=[absence for absence in absences if absence.started_s < absence.ended_s],
        located_nodes=sum(bool(node["domain"] or node["rack"]) for node in nodes),
        planning_nodes=min(stated, default=None),
        outages=outages if outages or window["has_availability"] else None,
        simulated=window["simulated"],
    )


def _in_physical_order(nodes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """By place in the topology file, else by building, pod and rack. A block stays together."""

    def place(node: dict[str, Any]) -> tuple[object, ...]:
        names = (node[part] or "" for part in ("building", "pod", "rack", "domain", "node"))
        return (not (node["domain"] or node["rack"]), node["position"] or 0, *map(_natural, names))

    ordered = sorted(nodes, key=place)
    first_of_block: dict[object, int] = {}
    ranks = {
        node["node"]: first_of_block.setdefault(node["domain"] or number, number)
        for number, node in enumerate(ordered)
    }
    return sorted(ordered, key=lambda node: ranks[node["node"]])


def _natural(name: str) -> list[str | int]:
    """A key that puts rack9 before rack10."""
    parts = re.split(r"([0-9]+)", name)
    return [int(part) if position % 2 else part for position, part in enumerate(parts)]
