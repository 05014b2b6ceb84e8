"""A node or network link that keeps going down and coming back, and still did when last seen."""

from collections.abc import Iterator
from typing import Any

from fleetgauge.analytics.actions.action import FABRIC_CLASSES, GAIN_DAYS, Proposal
from fleetgauge.warehouse import Warehouse


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    settings = warehouse.workspace.settings().metrics
    for row in warehouse.rows("from flapping_nodes(?, ?)", [settings.flap_hours, cluster]):
        cause = f"one {row['failure_class']} fault" if row["is_hardware"] else "no known cause"
        yield Proposal(
            row["cluster"],
            row["node"],
            "drain" if row["is_hardware"] else "inspect",
            f"it keeps going down and coming back, for {cause}",
            (f"Down {_how_often(row)}",),
            faults_avoided=1,
            is_urgent=True,
            seen_at=row["seen_at"],
            may_be_fabric=row["failure_class"] in FABRIC_CLASSES,
        )
    parameters = [settings.flap_hours, settings.shared_fault_nodes, cluster]
    for row in warehouse.rows("from flapping_links(?, ?, ?)", parameters):
        yield Proposal(
            row["cluster"],
            row["node"],
            "drain" if row["gpu_hours_lost"] else "inspect",
            "one of its network links keeps flapping",
            (f"{row['link']} went down {_how_often(row)}",),
            gain_gpu_hours=(row["gpu_hours_lost"] or 0) * GAIN_DAYS or None,
            seen_at=row["seen_at"],
        )


def _how_often(row: dict[str, Any]) -> str:
    return (
        f"{row['flaps']:,} times from {row['first_at']:%Y-%m-%d %H:%M} to "
        f"{row['seen_at']:%Y-%m-%d %H:%M} UTC"
    )
