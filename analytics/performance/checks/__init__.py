"""What benchmarks, link probes and validations say: what is slow, what is due, and what escapes."""

from dataclasses import dataclass

from fleetgauge.analytics.performance.checks.benchmarks import Benchmarks, benchmarks
from fleetgauge.analytics.performance.checks.cover import Cover, check_cover
from fleetgauge.analytics.performance.checks.escapes import Escapes, check_escapes
from fleetgauge.analytics.performance.checks.next_tests import NextTest, next_tests
from fleetgauge.analytics.performance.checks.probes import Probes, link_probes
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

__all__ = ["Checks", "check_escapes", "checks", "next_tests"]

_SIMULATED = """
    from dim_sources
    where simulated and (
        source_id in (
            select source_id from fct_check_runs
            where cluster = coalesce($cluster::varchar, cluster)
        )
        or (format = 'link_probes' and $cluster::varchar is null)
    )
"""


@dataclass(frozen=True)
class Checks:
    simulated: bool
    """Whether any file of checks is."""
    benchmarks: Benchmarks
    probes: Probes
    cover: Cover
    next_tests: list[NextTest]
    tests_to_run: int
    """How many `next_tests` would hold with no limit."""
    escapes: list[Escapes]


@cached_per_build
def checks(warehouse: Warehouse, scope: Scope | None = None, limit: int | None = None) -> Checks:
    """Runs and escapes are of the period. Verdicts and cover are as of the newest records.

    Each list of nodes, runs and links holds its first `limit`. The counts are of all.
    """
    scope = scope or Scope()
    suggested, total = next_tests(warehouse, scope, limit)
    return Checks(
        bool(warehouse.rows(_SIMULATED, {"cluster": scope.cluster})),
        benchmarks(warehouse, scope, limit),
        link_probes(warehouse, scope, limit),
        check_cover(warehouse, scope, limit),
        suggested,
        total,
        check_escapes(warehouse, scope),
    )
