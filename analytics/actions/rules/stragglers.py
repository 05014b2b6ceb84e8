"""A node that has slowed its jobs lately, and has neither been repaired nor kept pace since."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from fleetgauge.analytics.actions.action import GAIN_DAYS, Action
from fleetgauge.analytics.performance.stragglers import Straggler, stragglers
from fleetgauge.analytics.reliability import Scope
from fleetgauge.warehouse import Warehouse

# Beyond this, holding back every suspect takes out too many good nodes.
_MOST_RESERVED = 4


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Action]:
    if not warehouse.rows("from duckdb_tables() where table_name = 'fct_stragglers'"):
        return  # built by an earlier release
    ends = {row["cluster"]: row["observed_to"] for row in warehouse.rows("from dim_clusters")}
    for found in stragglers(warehouse, Scope(cluster=cluster)):
        end = ends.get(found.cluster)
        if found.is_open and not (end and (end - found.last_slow_at.date()).days > GAIN_DAYS):
            yield from _actions(found)


def _actions(found: Straggler) -> Iterator[Action]:
    nodes, slower = found.open_nodes, f"{found.step_ratio - 1:.0%} longer a step"
    reason = f"its jobs took {slower}"
    if not found.node:
        reason = f"one of {len(found.nodes):,} nodes whose shared jobs took {slower}"
    action = Action(found.cluster, nodes[0], "reserve", reason, tuple(_evidence(found)))
    # What it has cost a day, if it goes on.
    days = max((found.last_slow_at - found.started_at) / timedelta(days=1), 1)
    gain = found.excess_gpu_hours and found.excess_gpu_hours / days * GAIN_DAYS
    if len(nodes) > _MOST_RESERVED:
        names = f"{nodes[0]} and {len(nodes) - 1:,} more"
        yield replace(action, node=names, action="inspect", component="group", gain_gpu_hours=gain)
    else:
        for node in nodes:
            yield replace(action, node=node, gain_gpu_hours=gain and gain / len(nodes))


def _evidence(found: Straggler) -> Iterator[str]:
    yield (
        f"{found.slow_attempts:,} slow attempts and {found.good_attempts:,} good from "
        f"{found.started_at:%Y-%m-%d} to {found.last_slow_at:%Y-%m-%d}"
    )
    if found.failed_test:
        yield f"Failed or was slow in {found.failed_test} meanwhile"
    if found.throttle_cause:
        yield f"Throttled meanwhile: {found.throttle_cause}"
    if len(found.open_nodes) > _MOST_RESERVED:
        yield "For the suspects and how to tell them apart: fleetgauge performance stragglers"
    else:
        yield from (f"To tell them apart, before reserving: {line}" for line in found.next_tests)
