"""A node whose latest run of a test found a hardware failure, with no repair since.

A failed test of several nodes blames none of them by itself.
"""

import re
from collections.abc import Iterator

from fleetgauge.analytics.actions.action import Proposal
from fleetgauge.warehouse import Warehouse

_OVER_NVLINK = re.compile("nvlink|nvbandwidth|nccl|all_?reduce|alltoall", re.IGNORECASE)
_STILL_FAILING = """
    with latest as (
        from fct_validations
        where passed is not null and failure_kind is distinct from 'shared'
            and cluster = coalesce(?::varchar, cluster)
        qualify started_at = max(started_at) over (partition by cluster, node, gpu, test)
    )
    select latest.*, path
    from latest inner join dim_sources using (source_id)
    where not passed and failure_kind = 'hardware' and not exists (
        from fct_repair_cycles as cycles
        where cycles.cluster = latest.cluster and cycles.node = latest.node
            and greatest(repaired_at, released_at) > latest.started_at
    )
    order by cluster, node, test, gpu
"""


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    for row in warehouse.rows(_STILL_FAILING, [cluster]):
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
