"""A node or rack whose GPUs were braked or overheating when last read, with no repair since."""

from collections.abc import Iterator

from fleetgauge.analytics.actions.action import GAIN_HOURS, Proposal
from fleetgauge.analytics.performance.throttled_now import throttled_now
from fleetgauge.warehouse import Warehouse

_REASONS = {
    ("power_brake", "node"): "its power brake is on; check its power supplies and cables",
    ("power_brake", "rack"): "a power brake across the rack; check its feed and power shelves",
    ("thermal", "node"): "its GPUs are slowed by heat; check its fans or cold plates",
    ("thermal", "rack"): "heat slows GPUs across the rack; check its air or coolant supply",
}
_STATES = {"power_brake": "braked", "thermal": "slowed by heat"}


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    """A brake at least halves the clock, so such a node is broken now."""
    losses = warehouse.rows("from throttling_losses()")
    lost = {(r["cluster"], r["node"], r["cause"]): r["gpus"] for r in losses}
    for each in throttled_now(warehouse, cluster):
        lost_gpus = sum(lost.get((each.cluster, node, each.cause)) or 0 for node in each.nodes)
        is_node, is_brake = each.component == "node", each.cause == "power_brake"
        gpus = "1 GPU" if each.gpus == 1 else f"{each.gpus} GPUs"
        where = "" if is_node else f" on {len(each.nodes)} nodes"
        clock = f", SM clock down to {each.clock_mhz:,.0f} MHz" if each.clock_mhz else ""
        yield Proposal(
            each.cluster,
            each.place,
            "drain" if is_node else "inspect",
            _REASONS[each.cause, each.component],
            (
                f"{gpus}{where} {_STATES[each.cause]} when last read, at "
                f"{each.seen_at:%Y-%m-%d %H:%M} UTC{clock}",
            ),
            faults_avoided=1 if is_brake else None,
            gain_gpu_hours=lost_gpus * GAIN_HOURS or None,
            is_urgent=is_brake,
            component=each.component,
            nodes=() if is_node else tuple(each.nodes),
            seen_at=each.seen_at,
        )
