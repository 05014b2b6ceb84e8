"""The training work that was kept, per GPU and second, from the macro that dbt stores."""

from dataclasses import dataclass

from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import UsageError, Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

DIMENSIONS = ("run", "cluster", "platform", "day", "week")


@dataclass(frozen=True)
class EffectiveThroughput:
    """The work in kept steps, over all of the ledger's time. None is "not known".

    Each figure is of the runs whose logs give it, and their GPU-hours are beside it.
    """

    name: str | None
    tokens_per_gpu_s: float | None
    tflops_per_gpu: float | None
    mfu: float | None
    stepping_tflops_per_gpu: float | None
    """The same work, over the time of the kept steps alone."""
    total_gpu_hours: float
    tokens_gpu_hours: float
    tflops_gpu_hours: float
    mfu_gpu_hours: float
    runs: int
    are_tflops_estimated: bool
    is_precision_assumed: bool

    @property
    def coverage(self) -> float:
        """The share of the ledger that the first figure known is of: TFLOPS, else tokens."""
        return (self.tflops_gpu_hours or self.tokens_gpu_hours) / self.total_gpu_hours


@cached_per_build
def effective_throughput(
    warehouse: Warehouse, scope: Scope | None = None
) -> EffectiveThroughput | None:
    """None where no run in the period has tokens or TFLOPS."""
    return next((found for found in _load(warehouse, scope) if found.runs), None)


def effective_throughput_by(
    warehouse: Warehouse, dimension: str, scope: Scope | None = None
) -> list[EffectiveThroughput]:
    """One for each value of one of `DIMENSIONS`."""
    if dimension not in DIMENSIONS:
        raise UsageError(f"{dimension} is no dimension here; use {', '.join(DIMENSIONS)}.")
    return _load(warehouse, scope, dimension=dimension)


def _load(warehouse: Warehouse, scope: Scope | None, **named: str) -> list[EffectiveThroughput]:
    call, parameters = (scope or Scope()).call("effective_throughput", **named)
    rows = warehouse.rows(f"from {call} where total_gpu_hours > 0", parameters)
    return [EffectiveThroughput(**row) for row in rows]
