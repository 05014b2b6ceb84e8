"""Which attempts ran slower than expected, in the median or in the tail, from `mart_job_pace`."""

from dataclasses import dataclass, fields
from datetime import datetime

from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import in_scope, on_platform, platform_parameters
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

_PACES = f"from mart_job_pace where {in_scope('started_at')} and {on_platform()}"
_COUNTS = f"""
    select
        count(*) as timed,
        count(is_slow) as compared,
        count(*) filter (is_searched) as searched,
        count(*) filter (is_slow) as slow,
        count(has_slow_tail) as tails_compared,
        count(*) filter (has_slow_tail) as slow_tails
    {_PACES}
"""


@dataclass(frozen=True)
class SlowJob:
    """A row of `mart_job_pace`, which describes each field."""

    cluster: str
    job_id: str
    job_name: str | None
    gpus: int | None
    started_at: datetime
    timed_steps: int
    like_attempts: int
    baseline_from: str
    baseline_s: float
    median_s: float
    is_slow: bool
    expected_p99_s: float
    p99_s: float | None
    has_slow_tail: bool | None
    slowdown_gpu_hours: float | None
    cause: str | None
    straggler_id: str | None


@dataclass(frozen=True)
class JobPace:
    """Counts of attempts. Those `compared` have a like attempt or a stated figure."""

    timed: int
    compared: int
    searched: int
    slow: int
    tails_compared: int
    slow_tails: int
    slow_jobs: tuple[SlowJob, ...]
    """The costliest first."""


@cached_per_build
def job_pace(warehouse: Warehouse, scope: Scope, most_jobs: int | None = None) -> JobPace:
    """Of the attempts that started in the period. Baselines come from the whole history."""
    parameters = platform_parameters(scope)
    (counts,) = warehouse.rows(_COUNTS, parameters)
    rows = warehouse.rows(
        f"select {', '.join(each.name for each in fields(SlowJob))} {_PACES} "
        "and (is_slow or has_slow_tail) "
        "order by round(slowdown_gpu_hours, 6) desc nulls last, started_at, attempt_id limit $most",
        parameters | {"most": most_jobs},
    )
    return JobPace(**counts, slow_jobs=tuple(SlowJob(**row) for row in rows))
