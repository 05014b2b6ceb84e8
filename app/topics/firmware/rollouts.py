"""How far has each version spread, and how long do upgrades take?"""

from collections.abc import Sequence

from fleetgauge.analytics.firmware import Rollout
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Paragraph, Table
from fleetgauge.app.wording import UNKNOWN, whole


def blocks(rollouts: Sequence[Rollout], *, with_pods: bool = False) -> list[Block]:
    if not rollouts:
        needs = "ingest a firmware table or snapshots"
        return [Paragraph(f"No version is on record for this period; {needs}.")]
    versions = (
        {
            **coverage_row(each),
            "Node P50": _duration(each.node_p50_minutes, "min"),
            "Node P90": _duration(each.node_p90_minutes, "min"),
            "Pods done": cells.whole(each.timed_pods),
            "Pod P50": _duration(each.pod_p50_hours, "h"),
            "Pod P90": _duration(each.pod_p90_hours, "h"),
        }
        for each in rollouts
    )
    pods = (
        {
            "Version": each.version,
            "Cluster": pod.cluster,
            "Pod": wording.group(pod.pod),
            "Upgrades": cells.whole(pod.upgrades),
            "Done": "yes" if pod.is_complete else "no",
            "Took": _duration(pod.hours, "h"),
            "Node P50": _duration(pod.node_p50_minutes, "min"),
            "Node P90": _duration(pod.node_p90_minutes, "min"),
        }
        for each in rollouts
        for pod in each.pods
    )
    note = "A pod's time runs from its first upgrade's start to its last one's end."
    if any(each.upgrades and each.pod_p50_hours is None for each in rollouts):
        note += (
            " A node's time needs started_at in the firmware table. A pod's needs pod in the "
            "inventory, and all its nodes upgraded."
        )
    return [
        Table.of("Coverage and upgrade times", versions, note=note, name="rollouts"),
        Table.of("By pod", pods if with_pods else []),
    ]


def coverage_row(rollout: Rollout) -> dict[str, cells.Cell]:
    return {
        "Component": rollout.component,
        "Version": rollout.version,
        "Nodes": cells.whole(rollout.nodes),
        "GPUs": cells.whole(rollout.gpus),
        "Coverage": cells.percent(rollout.coverage),
        "Upgrades": cells.whole(rollout.upgrades),
    }


def _duration(amount: float | None, unit: str) -> cells.Number:
    return cells.Number(amount, UNKNOWN if amount is None else f"{whole(amount)} {unit}", unit=unit)
