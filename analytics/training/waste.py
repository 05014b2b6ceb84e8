"""Who lost the GPU-hours of the goodput ledger, and what time stands outside it."""

from dataclasses import dataclass
from typing import Any

from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse

MOST_LISTED = 10


@dataclass(frozen=True)
class LostRun:
    """All of a run's GPU-hours that were not productive, and the bucket that took the most."""

    run_id: str
    job_name: str | None
    user_name: str | None
    team: str | None
    gpu_hours_lost: float
    lost_share: float
    largest_bucket: str
    largest_gpu_hours: float
    method: str


@dataclass(frozen=True)
class Idle:
    """The GPUs that a job, user or team held unused. Only a job has the last two fields."""

    name: str | None
    jobs: int
    idle_gpu_hours: float
    cost: float | None
    job_name: str | None
    user_name: str | None


@dataclass(frozen=True)
class Outside:
    reason: str
    """`never_trained` or `between_jobs`."""
    runs: int
    hours: float
    gpu_hours: float | None


def lost_runs(warehouse: Warehouse, scope: Scope, run_id: str | None) -> list[LostRun]:
    return [
        LostRun(**r) for r in _worst(warehouse, *scope.query("goodput_lost_runs", only_run=run_id))
    ]


def idle_by(warehouse: Warehouse, dimension: str, scope: Scope, run_id: str | None) -> list[Idle]:
    query = scope.query("goodput_idle", dimension, only_run=run_id)
    return [Idle(**row) for row in _worst(warehouse, *query)]


def outside(warehouse: Warehouse, scope: Scope, run_id: str | None) -> list[Outside]:
    return [Outside(**r) for r in warehouse.rows(*scope.query("goodput_outside", only_run=run_id))]


def _worst(warehouse: Warehouse, query: str, parameters: list[object]) -> list[dict[str, Any]]:
    return warehouse.rows(f"{query} limit {MOST_LISTED}", parameters)
