"""The findings of the models and of the suites as one list, for `check` and the dashboard."""

from collections.abc import Iterable

from fleetgauge.analytics.data_quality import Finding, findings
from fleetgauge.analytics.rates.reliability import Note
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.workspace.failed_expectations import Failure, saved_failures


def all_findings(warehouse: Warehouse, failures: Iterable[Failure]) -> list[Finding]:
    """What fails `check` comes first."""
    found = [*findings(warehouse), *map(as_finding, failures)]
    return sorted(found, key=lambda each: (not each.fails_check, not each.affects_figures))


def suite_notes(warehouse: Warehouse, scope: Scope) -> list[Note]:
    """What failed the last `check` or `refresh` of this build, to name beside the figures."""
    return [
        Note(found.cluster, found.note, found.message)
        for found in map(as_finding, saved_failures(warehouse) or [])
        if found.fails_check and (found.cluster is None or scope.cluster in (None, found.cluster))
    ]


def as_finding(failure: Failure) -> Finding:
    return Finding(
        failure.cluster,
        f"suite:{failure.suite}",
        failure.occurrences,
        failure.message,
        # What a workspace's own suite means for the figures, only its author knows.
        affects_figures=failure.is_critical and not failure.is_own,
        fails_check=failure.is_critical,
    )
