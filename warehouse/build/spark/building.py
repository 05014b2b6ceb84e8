"""A build on Spark: dbt runs there, and the marts are copied into the draft."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

from fleetgauge.warehouse.build.dbt_project import dbt_variables
from fleetgauge.warehouse.build.dbt_runner import BUILD, RunSummary, run_dbt
from fleetgauge.warehouse.build.drafts import draft_file, open_draft
from fleetgauge.warehouse.build.inputs import RawSchemas, register_inputs
from fleetgauge.warehouse.build.spark.client import SparkClient, literal
from fleetgauge.warehouse.build.spark.inputs import share_inputs
from fleetgauge.warehouse.build.spark.login import Login, login_for
from fleetgauge.warehouse.build.spark.marts import fetch_marts
from fleetgauge.warehouse.errors import BuildError, UsageError
from fleetgauge.warehouse.progress import Progress
from fleetgauge.warehouse.workspace.folder import Workspace
from fleetgauge.warehouse.workspace.settings import Spark

_READ_AS_A_PATTERN = re.compile(r"[][{}*?\\%:]")


def run_on_spark(
    workspace: Workspace,
    schemas: RawSchemas,
    run_on_duckdb: Callable[[], object],
    progress: Progress,
) -> RunSummary:
    """Fill the draft with the marts that `run_on_duckdb` would give."""
    settings = workspace.settings().spark
    login = login_for(settings) if settings.host else None
    _require_usable(workspace)
    folder = workspace.scratch_folder / "spark"
    # A workspace always uses the same schema, so a build cleans up after one that was killed.
    schema = f"fleetgauge_{hashlib.sha256(bytes(workspace.root)).hexdigest()[:12]}"
    raw_schema = f"{schema}_raw"
    progress("Starting Spark")
    with (
        _connect(settings, login, folder, workspace) as spark,
        _schema(spark, schema, folder / "models"),
        _schema(spark, raw_schema, folder / "raw"),
    ):
        with open_draft(workspace) as draft:
            share_inputs(spark, raw_schema, folder / "inputs", draft, workspace, schemas)
        target = {"type": "spark", "schema": schema, "threads": settings.threads, **spark.profile}
        profiles = {"fleetgauge": {"target": "spark", "outputs": {"spark": target}}}
        (folder / "profiles.yml").write_text(json.dumps(profiles), encoding="utf-8")
        results = run_dbt(
            workspace,
            draft_file(workspace),
            BUILD,
            progress,
            variables={**dbt_variables(workspace.settings()), "raw_schema": raw_schema},
            profiles_folder=folder,
        )
        # A build of no data gives the marts their types, and stores the macros.
        with open_draft(workspace) as draft:
            draft.execute("drop schema raw cascade")
            register_inputs(draft, Workspace(folder / "empty"), schemas)
        run_on_duckdb()
        progress("Fetching the marts")
        with open_draft(workspace) as draft:
            fetch_marts(draft, folder / "models")
            # These schemas are empty. A workspace's own model must fail rather than read them.
            draft.execute("drop schema drafting cascade; drop schema raw cascade")
    return RunSummary.of(results)


def _require_usable(workspace: Workspace) -> None:
    if not all(map(find_spec, ("pyspark", "pyhive", "dbt.adapters.spark"))):
        raise UsageError(
            "Building on Spark needs the extra [spark]; in a clone, run `bin/setup --extra spark` "
            'or `pip install ".[spark]"`.'
        )
    if workspace.settings().storage.keep_telemetry_days or workspace.dropped().before:
        raise UsageError(
            "A workspace that uses or has used keep_telemetry_days builds only with "
            "--target duckdb, which keeps the roll-ups of the days that it drops."
        )
    if odd := _READ_AS_A_PATTERN.search(str(workspace.root)):
        raise UsageError(
            f"Spark would misread the `{odd[0]}` in {workspace.root}; move the workspace to a "
            "path without it."
        )


def _connect(
    settings: Spark, login: Login | None, folder: Path, workspace: Workspace
) -> AbstractContextManager[SparkClient]:
    # Imported here, since the libraries behind them come with the extra.
    if login:
        from fleetgauge.warehouse.build.spark.thrift import thrift_connection

        return thrift_connection(settings, login)
    from fleetgauge.warehouse.build.spark.local import local_session

    return local_session(settings, folder, workspace.private_folder / "spark.log")


@contextmanager
def _schema(spark: SparkClient, name: str, location: Path) -> Iterator[None]:
    drop = f"drop schema if exists {name} cascade"
    spark.execute(drop)
    spark.execute(f"create schema {name} location {literal(f'file:{location}')}")
    try:
        yield
    finally:
        # If Spark has gone, the error that says why is the one to show.
        with suppress(BuildError):
            spark.execute(drop)
