"""A node that is still out, though it has passed its checks and nothing has gone wrong since."""

from collections.abc import Iterator

from fleetgauge.analytics.actions.action import GAIN_DAYS, Action
from fleetgauge.analytics.recorded_faults import RECORDED_FAULTS
from fleetgauge.warehouse import Warehouse

_READY = f"""
    select cycles.*, gpus
    from fct_repair_cycles as cycles inner join dim_nodes using (cluster, node)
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
        -- nccl-tests passes at any speed.
        and not exists (
            from fct_check_nodes as runs
            where runs.cluster = cycles.cluster and runs.node = cycles.node
                and runs.started_at >= repaired_at and is_suspect
        )
"""


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Action]:
    for row in warehouse.rows(_READY, [cluster]):
        yield Action(
            row["cluster"],
            row["node"],
            "release",
            "it is repaired and validated, but still out",
            (
                f"Out since {row['failed_at']:%Y-%m-%d}, repaired on "
                f"{row['repaired_at']:%Y-%m-%d}, validated on {row['validated_at']:%Y-%m-%d}",
            ),
            gain_gpu_hours=row["gpus"] and row["gpus"] * 24 * GAIN_DAYS,
        )
