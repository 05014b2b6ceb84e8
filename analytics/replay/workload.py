"""Loads a pool's recorded attempts as jobs to replay."""

from dataclasses import dataclass
from typing import Any

from fleetgauge.analytics.capacity.pools import Pool
from fleetgauge.analytics.replay.scheduler import Job
from fleetgauge.warehouse import Warehouse


@dataclass(frozen=True)
class Workload:
    jobs: list[Job]
    """In order of priority."""
    started_s: list[float]
    """When each really started."""
    undated: int = 0
    """So many have no time of submission, and are submitted when they really started."""


def load_workloads(warehouse: Warehouse, pools: list[Pool]) -> tuple[list[Workload], int]:
    """The workload of each pool of one cluster, and how many attempts belong to none."""
    period = [pools[0].cluster, pools[0].from_day, pools[0].to_day]
    attempts = warehouse.rows("from replay_attempts(?, ?, ?)", period)
    workloads = []
    for pool in pools:
        sizes = (pool.node_gpus, None) if len(pools) == 1 else (pool.node_gpus,)
        own = [attempt for attempt in attempts if attempt["node_gpus"] in sizes]
        workloads.append(
            Workload(
                [_job(attempt, pool.node_gpus) for attempt in own],
                [max(attempt["started_s"], 0) for attempt in own],
                sum(attempt["is_undated"] for attempt in own),
            )
        )
    return workloads, len(attempts) - sum(len(workload.jobs) for workload in workloads)


def _job(attempt: dict[str, Any], node_gpus: int) -> Job:
    done_s = max(-attempt["started_s"], 0)
    return Job(
        submitted_s=max(attempt["ready_s"], 0),
        run_s=attempt["elapsed_s"] - done_s,
        nodes=max(attempt["node_count"] or 0, -(-attempt["gpus"] // node_gpus)),
        gpus=attempt["gpus"],
        limit_s=attempt["time_limit_s"] and attempt["time_limit_s"] - done_s,
        standby_gpus=attempt["standby_gpus"],
    )
