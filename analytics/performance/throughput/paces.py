"""The pace of training while it steps, from the macro that dbt stores."""

from dataclasses import dataclass
from datetime import datetime

from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import UsageError, Warehouse

GROUPINGS = ("run", "platform", "software")


@dataclass(frozen=True)
class Pace:
    """Of a run, or a group of runs. A name is `mixed` and a size is None where attempts differ."""

    run_id: str
    cluster: str
    model: str | None
    platform: str | None
    software: str | None
    precision: str | None
    is_precision_assumed: bool
    gpus: int | None
    nodes: int | None
    global_batch: int | None
    sequence_length: int | None
    runs: int
    attempts: int
    steps: int
    stepping_s: float
    gpu_hours: float | None
    started_at: datetime
    step_s: float
    tokens_per_gpu_s: float | None
    tflops_per_gpu: float | None
    tflops_basis: str | None
    peak_tflops: float | None
    mfu: float | None
    timed_s: float | None
    """MLPerf's run_start to run_stop."""
    status: str | None
    """That of MLPerf's run_stop. None for other jobs."""


def paces(warehouse: Warehouse, by: str = "run", scope: Scope | None = None) -> list[Pace]:
    """Each attempt's median step, weighted by its GPU time. The largest group comes first."""
    require_grouping(by)
    call, parameters = (scope or Scope()).call("throughput", by)
    return [Pace(**row) for row in warehouse.rows(f"from {call}", parameters)]


def require_grouping(by: str) -> None:
    if by not in GROUPINGS:
        raise UsageError(f"--by {by} is no grouping here; use {', '.join(GROUPINGS)}.")
