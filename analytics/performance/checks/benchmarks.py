"""Runs of benchmarks against their peers, and the nodes that the bad ones share."""

from dataclasses import dataclass
from datetime import datetime

from fleetgauge.analytics.performance.checks.loading import IN_PLACE, load, place
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import in_scope, on_platform, platform_parameters
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

FLAGGED = ("failing", "slow", "slow tail", "suspect")
_RUNS = f"from fct_check_runs where {in_scope('started_at')} and {on_platform()}"
_IS_BAD = "(not passed or verdict = 'slow')"
_GROUPS = f"""
    from (
        select
            cluster, platform, test, level, fabric, node_count, ranks, size_bytes, unit,
            count(*) as runs,
            count(*) filter (where not passed) as failed,
            count(*) filter (where verdict = 'slow') as slow,
            count(*) filter (where verdict in ('slow', 'normal')) as judged,
            min(verdict) filter (where verdict not in ('slow', 'normal')) as unjudged_because,
            median(value) as median_value,
            max_by(baseline, started_at) as baseline,
            max(peers) as peers
        {_RUNS} and (value is not null or tool = 'nccl-tests')
        group by all
    )
    order by failed + slow desc, runs desc, cluster, test, level, fabric, node_count, ranks,
        size_bytes, unit, platform
"""
_RANK = f"list_position({list(FLAGGED)}, verdict)"
_NODE_COUNTS = f"""
    select verdict, count(*) as nodes
    from (
        select first(verdict order by {_RANK} nulls last, verdict != 'normal', verdict) as verdict
        from mart_node_benchmarks where {IN_PLACE} and verdict != 'passed' group by cluster, node
    )
    group by all order by all
"""


@dataclass(frozen=True)
class Benchmark:
    """Like runs. `baseline` is the newest, and None with too few peers."""

    cluster: str
    platform: str | None
    test: str
    level: str
    fabric: str
    node_count: int | None
    ranks: int | None
    size_bytes: int | None
    unit: str | None
    runs: int
    failed: int
    slow: int
    judged: int
    unjudged_because: str | None
    median_value: float | None
    baseline: float | None
    peers: int | None


@dataclass(frozen=True)
class BadRun:
    """A row of `fct_check_runs`, which describes each field."""

    check_id: str
    cluster: str
    test: str
    started_at: datetime
    nodes: str | None
    node_count: int | None
    passed: bool | None
    message: str | None
    value: float | None
    unit: str | None
    baseline: float | None
    speed_ratio: float | None


@dataclass(frozen=True)
class FlaggedNode:
    """A row of `mart_node_benchmarks`, which describes each field."""

    cluster: str
    node: str
    test: str
    level: str
    node_count: int
    verdict: str
    runs: int
    slow_runs: int
    failed_runs: int
    suspect_sets: int
    suspect_ratio: float | None
    median_ratio: float | None
    p99_ratio: float | None
    last_run_at: datetime


@dataclass(frozen=True)
class Benchmarks:
    by_verdict: dict[str, int]
    """Nodes, each under its worst verdict. Those that only passed, with no value, are left out."""
    nodes: list[FlaggedNode]
    tests: list[Benchmark]
    bad_runs: list[BadRun]
    """Failed or slow, the newest first."""
    bad_run_count: int


def benchmarks(warehouse: Warehouse, scope: Scope, limit: int | None = None) -> Benchmarks:
    """The runs of the period, and the nodes as of the newest runs."""
    period, first = platform_parameters(scope), {"limit": limit}
    (bad,) = warehouse.rows(f"select count(*) as runs {_RUNS} and {_IS_BAD}", period)
    return Benchmarks(
        {row["verdict"]: row["nodes"] for row in warehouse.rows(_NODE_COUNTS, place(scope))},
        load(
            warehouse,
            FlaggedNode,
            f"from mart_node_benchmarks where {IN_PLACE} and verdict in {FLAGGED} order by "
            f"{_RANK}, suspect_ratio, cluster, node, test, level, fabric limit $limit",
            place(scope) | first,
        ),
        load(warehouse, Benchmark, _GROUPS, period),
        load(
            warehouse,
            BadRun,
            f"{_RUNS} and {_IS_BAD} order by started_at desc, nodes, check_id limit $limit",
            period | first,
        ),
        bad["runs"],
    )


@cached_per_build
def speed_ratios(warehouse: Warehouse, scope: Scope) -> list[dict[str, object]]:
    """Judged runs of the period, by `verdict` and by `speed_ratio` in steps of 2%, up to 1.5."""
    return warehouse.rows(
        "select floor(least(speed_ratio, 1.5) * 50) / 50 as speed_ratio, verdict, count(*) as runs "
        f"{_RUNS} and verdict in ('slow', 'normal') and speed_ratio is not null "
        "group by all order by all",
        platform_parameters(scope),
    )
