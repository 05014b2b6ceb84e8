"""Which nodes and racks were braked or overheating when they were last read."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from fleetgauge.warehouse import Warehouse


@dataclass(frozen=True)
class Throttled:
    """A node, or a rack that is throttled as a whole, which points at its feed or its cooling."""

    cluster: str
    platform: str | None
    component: str
    place: str
    cause: str
    nodes: list[str]
    gpus: int
    seen_at: datetime
    clock_mhz: float | None
    """The lowest of its GPUs' mean SM clocks while throttled that day."""


def throttled_now(warehouse: Warehouse, cluster: str | None = None) -> list[Throttled]:
    """A later clean reading or a repair clears a node; the mere passing of time doesn't."""
    least = warehouse.workspace.settings().metrics.shared_fault_nodes
    groups: dict[tuple[str, str, str, str], list[dict[str, Any]]] = {}
    for row in warehouse.rows("from throttled_nodes(?)", [cluster]):
        throttled = row["rack_nodes_throttled"]
        is_shared = row["rack"] and throttled >= max(least, row["rack_nodes_read"] / 2)
        place = ("rack", row["rack"]) if is_shared else ("node", row["node"])
        groups.setdefault((row["cluster"], *place, row["cause"]), []).append(row)
    return [
        Throttled(
            cluster=in_cluster,
            platform=rows[0]["platform"],
            component=component,
            place=name,
            cause=cause,
            nodes=[row["node"] for row in rows],
            gpus=sum(row["gpus"] for row in rows),
            seen_at=max(row["seen_at"] for row in rows),
            clock_mhz=min((row["clock_mhz"] for row in rows if row["clock_mhz"]), default=None),
        )
        for (in_cluster, component, name, cause), rows in groups.items()
    ]
