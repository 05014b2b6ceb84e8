"""Runs the packaged dbt project against a database file, quietly and offline."""

import json
import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fleetgauge.warehouse.build.dbt_project import dbt_variables
from fleetgauge.warehouse.build.drafts import rollups_file
from fleetgauge.warehouse.build.gc_tuning import collecting_rarely
from fleetgauge.warehouse.build.own_models import name_for_errors
from fleetgauge.warehouse.dbt_files import PROJECT_FOLDER
from fleetgauge.warehouse.errors import BuildError
from fleetgauge.warehouse.progress import Progress, silent
from fleetgauge.warehouse.sql_text import literal
from fleetgauge.warehouse.workspace.folder import Workspace

# Unit tests check the models, not the data, so they run in the test suite only.
BUILD = ("build", "--exclude-resource-type", "unit_test")


@dataclass(frozen=True)
class RunSummary:
    """What came of a run that succeeded, whether dbt ran it or it was replayed."""

    nodes: int
    warnings: tuple[str, ...] = ()
    """One for each test that warned."""

    @classmethod
    def of(cls, results: Sequence[Any]) -> "RunSummary":
        return cls(len(results), tuple(_message(r) for r in results if r.status == "warn"))

    def __add__(self, other: "RunSummary") -> "RunSummary":
        return RunSummary(self.nodes + other.nodes, self.warnings + other.warnings)


@collecting_rarely()
def run_dbt(
    workspace: Workspace,
    database: Path,
    command: Sequence[str],
    progress: Progress = silent,
    *,
    variables: Mapping[str, object] | None = None,
    listeners: Sequence[Callable[[Any], None]] = (),
    project: Path = PROJECT_FOLDER,
    profiles_folder: Path = PROJECT_FOLDER,
) -> list[Any]:
    """Run a dbt command and return its result for each node. Raises BuildError if any failed."""
    progress("Starting dbt")
    # Imported here because it takes seconds, and only a build needs it.
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner

    cache = workspace.private_folder / "dbt"
    arguments = [
        *command,
        *("--project-dir", str(project), "--profiles-dir", str(profiles_folder)),
        *("--target-path", str(cache), "--log-path", str(cache), "--log-level", "none"),
        *("--log-level-file", "info", "--no-use-colors-file"),
        "--write-json" if command[0] == "parse" else "--no-write-json",
        *("--vars", json.dumps(variables or dbt_variables(workspace.settings()))),
        *("--no-send-anonymous-usage-stats", "--no-version-check"),
    ]
    try:
        with _in_dbt_environment(database, workspace):
            outcome = dbtRunner(callbacks=[_NodeCounter(progress), *listeners]).invoke(arguments)
    finally:
        DuckDBConnectionManager.close_all_connections()
    if not outcome.success:
        raise BuildError.because(f"{_first_failure(outcome)} (the log is {cache / 'dbt.log'})")
    return list(getattr(outcome.result, "results", ()))


def dbt_environment(database: Path, workspace: Workspace) -> dict[str, str]:
    """The environment to run dbt in. It lacks the DBT_* variables of the user's other projects."""
    limit = workspace.settings().engine.for_duckdb().get("memory_limit", "80%")
    return {name: value for name, value in os.environ.items() if not name.startswith("DBT_")} | {
        "FLEETGAUGE_DATABASE": str(database),
        "FLEETGAUGE_MEMORY_LIMIT": limit,
        # When `demo` goes on to run the dashboard, Python would warn that dbt's semaphores leaked.
        "PYTHONWARNINGS": "ignore:resource_tracker",
    }


@contextmanager
def _in_dbt_environment(database: Path, workspace: Workspace) -> Iterator[None]:
    before, raised_logging_errors = os.environ.copy(), logging.raiseExceptions
    during, rollups = dbt_environment(database, workspace), rollups_file(workspace)
    # On a full disk, each line that dbt fails to log would print a traceback.
    logging.raiseExceptions = False
    os.environ.clear()
    os.environ.update(during, FLEETGAUGE_ROLLUPS=literal(rollups) if rollups.exists() else "")
    try:
        yield
    finally:
        logging.raiseExceptions = raised_logging_errors
        os.environ.clear()
        os.environ.update(before)


class _NodeCounter:
    """Turns dbt's events into progress."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def __call__(self, event: Any) -> None:
        if event.info.name == "LogStartLine":
            self._progress("Building and testing models", event.data.index, event.data.total)


def _first_failure(outcome: Any) -> str:
    if outcome.exception is not None:
        return " ".join(str(outcome.exception).split())
    return _message(next(r for r in outcome.result.results if r.status in ("error", "fail")))


def _message(result: Any) -> str:
    name = name_for_errors(result.node.name, result.node.original_file_path)
    return f"{name}: {' '.join(str(result.message).split())}"
