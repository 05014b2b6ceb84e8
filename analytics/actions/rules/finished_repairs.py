"""A node that is still out, though it has passed its checks and nothing has gone wrong since."""

from collections.abc import Iterator

from fleetgauge.analytics.actions.action import GAIN_HOURS, Proposal
from fleetgauge.warehouse import Warehouse


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    for row in warehouse.rows("from finished_repairs(?)", [cluster]):
        yield Proposal(
            row["cluster"],
            row["node"],
            "release",
            "it is repaired and validated, but still out",
            (
                f"Out since {row['out_since']:%Y-%m-%d}, repaired on "
                f"{row['repaired_at']:%Y-%m-%d}, validated on {row['validated_at']:%Y-%m-%d}",
            ),
            gain_gpu_hours=row["gpus"] and row["gpus"] * GAIN_HOURS,
            seen_at=row["validated_at"],
        )
