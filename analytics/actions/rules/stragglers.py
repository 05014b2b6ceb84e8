"""A node that has slowed its jobs lately, and has neither been repaired nor kept pace since."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from fleetgauge.analytics.actions.action import GAIN_DAYS, GAIN_HOURS, Proposal
from fleetgauge.analytics.performance.stragglers import Straggler, stragglers
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse

# Beyond this, holding back every suspect takes out too many good nodes.
_MOST_RESERVED = 4


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    ends = {row["cluster"]: row["observed_to"] for row in warehouse.rows("from dim_clusters")}
    for found in stragglers(warehouse, Scope(cluster=cluster)):
        end = ends.get(found.cluster)
        if found.is_open and not (end and (end - found.last_slow_at.date()).days > GAIN_DAYS):
            yield from _actions(found)


def _actions(found: Straggler) -> Iterator[Proposal]:
    nodes, slower = found.open_nodes, f"{found.step_ratio - 1:.0%} longer a step"
    reason = f"its jobs took {slower}"
    if not found.node:
        reason = f"one of {len(found.nodes):,} nodes whose shared jobs took {slower}"
    # What it has cost a day, if it goes on.
    days = max((found.last_slow_at - found.started_at) / timedelta(days=1), 1)
    gain = found.excess_gpu_hours and found.excess_gpu_hours / days * GAIN_DAYS
    is_reserved = found.node is not None or _is_worth_holding_all(found, gain)
    proposal = Proposal(
        found.cluster,
        nodes[0],
        "reserve",
        reason,
        (*_evidence(found, is_reserved),),
        seen_at=found.last_slow_at,
        # Nobody knows which of several suspects to repair, so they may stay out.
        hours_out=None if found.node else GAIN_HOURS,
        may_be_fabric=found.layer == "collective",
    )
    if is_reserved:
        for node in nodes:
            yield replace(proposal, node=node, gain_gpu_hours=gain and gain / len(nodes))
    else:
        yield replace(
            proposal,
            node=nodes[0] + (f" and {len(nodes) - 1:,} more" if nodes[1:] else ""),
            action="inspect",
            component="group",
            nodes=nodes,
            gain_gpu_hours=gain,
            hours_out=None,
        )


def _is_worth_holding_all(found: Straggler, gain: float | None) -> bool:
    """All but one of the suspects are sound, so the slowdown must cost more than they yield."""
    held = len(found.open_nodes)
    if not (gain and found.gpus_per_node) or held > _MOST_RESERVED:
        return False
    return gain > held * found.gpus_per_node * GAIN_HOURS


def _evidence(found: Straggler, is_reserved: bool) -> Iterator[str]:
    yield (
        f"{found.slow_attempts:,} slow attempts and {found.good_attempts:,} good from "
        f"{found.started_at:%Y-%m-%d} to {found.last_slow_at:%Y-%m-%d}"
    )
    if found.failed_test:
        yield f"Failed or was slow in {found.failed_test} meanwhile"
    if found.throttle_cause:
        yield f"Throttled meanwhile: {found.throttle_cause}"
    if not is_reserved:
        yield "For the suspects and how to tell them apart: fleetgauge performance stragglers"
    else:
        yield from (f"To tell them apart, before reserving: {line}" for line in found.next_tests)
