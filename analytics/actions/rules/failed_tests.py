"""A node whose latest run of a test found a hardware failure, with no repair since."""

import re
from collections.abc import Iterator

from fleetgauge.analytics.actions.action import Proposal
from fleetgauge.warehouse import Warehouse

_OVER_NVLINK = re.compile("nvlink|nvbandwidth|nccl|all_?reduce|alltoall", re.IGNORECASE)


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    for row in warehouse.rows("from failing_tests(?)", [cluster]):
        where = "" if row["gpu"] is None else f" on GPU {row['gpu']}"
        yield Proposal(
            row["cluster"],
            row["node"],
            "drain",
            "it failed a hardware test",
            (
                f"{row['test']} failed{where} on {row['started_at']:%Y-%m-%d} "
                f"({row['path']}:{row['source_line']})",
            ),
            faults_avoided=1,
            is_urgent=True,
            seen_at=row["started_at"],
            may_be_fabric=bool(_OVER_NVLINK.search(row["test"])),
        )
