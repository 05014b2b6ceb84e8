"""A node that is still out, though it has passed its checks and nothing has gone wrong since."""

from collections.abc import Iterator

from fleetgauge.analytics.actions.action import GAIN_HOURS, Proposal
from fleetgauge.analytics.recorded_faults import RECORDED_FAULTS
from fleetgauge.warehouse import Warehouse

_READY = f"""
    select cycles.*, gpus, coalesce(outages.started_at, cycles.started_at) as out_since
    from fct_repair_cycles as cycles inner join dim_nodes using (cluster, node)
    left join (from fct_node_outages where ended_at is null) as outages using (cluster, node)
    where cluster = coalesce(?::varchar, cluster) and is_open and validated_at >= repaired_at
        and not exists (
            from {RECORDED_FAULTS} as faults
            where faults.cluster = cycles.cluster and faults.node = cycles.node
                and faults.started_at >= validated_at
        )
        and not exists (
            from fct_validations as tests
            where tests.cluster = cycles.cluster and tests.node = cycles.node
                and tests.started_at >= validated_at and not passed
        )
        and not exists (
            from fct_actions_taken as taken
            where taken.cluster = cycles.cluster and taken.node = cycles.node
                and taken.started_at >= validated_at and taken.ended_at is null
        )
        -- nccl-tests passes at any speed.
        and not exists (
            from fct_check_nodes as runs
            where runs.cluster = cycles.cluster and runs.node = cycles.node
                and runs.started_at >= repaired_at and is_suspect
        )
"""


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    for row in warehouse.rows(_READY, [cluster]):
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
