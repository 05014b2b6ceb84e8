"""A build: run the models on a new file, and rename it into place once its tests pass."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import duckdb

from fleetgauge.warehouse.build.compiled_cache import compiled_build_for
from fleetgauge.warehouse.build.dbt_project import (
    WITHOUT_OWN_MODELS,
    build_fingerprint,
    dbt_variables,
)
from fleetgauge.warehouse.build.dbt_runner import BUILD, RunSummary, run_dbt
from fleetgauge.warehouse.build.drafts import draft_file, open_draft
from fleetgauge.warehouse.build.inputs import RawSchemas, register_inputs
from fleetgauge.warehouse.build.own_models import ONLY_OWN, own_files, with_own_models
from fleetgauge.warehouse.build.partial import last_draft
from fleetgauge.warehouse.build.replay import replay
from fleetgauge.warehouse.build.rollup_store import RollupStore
from fleetgauge.warehouse.build.spark.building import run_on_spark
from fleetgauge.warehouse.dbt_files import PROJECT_FOLDER
from fleetgauge.warehouse.errors import BuildError, UsageError, WorkspaceError
from fleetgauge.warehouse.files.durable import move_atomically
from fleetgauge.warehouse.progress import Progress, silent
from fleetgauge.warehouse.query.connection import Warehouse
from fleetgauge.warehouse.sql_text import literal
from fleetgauge.warehouse.store.compaction import compact
from fleetgauge.warehouse.store.integrity import require_sound
from fleetgauge.warehouse.store.retention import drop_old_telemetry
from fleetgauge.warehouse.store.storing import tidy
from fleetgauge.warehouse.workspace.folder import Workspace
from fleetgauge.warehouse.workspace.own_code import OwnCode, discard_cached_files, may_run

# Copying the marts frees the space that the other models took. A large build skips it, for speed.
_COPIED_UP_TO_BYTES = 2**27
# Each is a view of one intermediate table, which is published under the mart's name with no copy.
_MARTS_THAT_ARE_VIEWS = """
    select view_name, regexp_extract(sql, '(int_[a-z0-9_]+);$', 1) from duckdb_views()
    where schema_name = 'main' and regexp_matches(view_name, '^(dim|fct|mart)_')
"""


@dataclass(frozen=True)
class BuildResult:
    built: bool
    """False where the last build already had these inputs."""
    nodes: int
    """How many seeds, models and tests ran."""
    lacks_own_models: bool = False
    warnings: tuple[str, ...] = ()
    """A sentence for each dbt test that warned."""


def build(
    workspace: Workspace,
    schemas: RawSchemas,
    *,
    full_refresh: bool = False,
    progress: Progress = silent,
    target: str | None = None,
    own_code: OwnCode = OwnCode.RUN,
) -> BuildResult:
    """Bring warehouse.duckdb up to date with the raw store, the settings and the catalogues.

    `target` is "duckdb" or "spark"; by default the settings choose. Naming Spark always builds.
    Where `own_code` doesn't let the workspace's code run, only our models are built, on DuckDB.
    """
    if target not in (None, "duckdb", "spark"):
        raise UsageError(f"--target {target} is no engine; use duckdb or spark.")
    workspace.require()
    with workspace.lock(progress):
        is_trusted = may_run(workspace, own_code)
        on_spark = is_trusted and (target or workspace.settings().engine.target) == "spark"
        # The manifest is a link in the stand-in for a read-only workspace; see upgrade.py.
        may_tidy = own_code is not OwnCode.SKIP and not workspace.manifest_file.is_symlink()
        if may_tidy:
            tidy(workspace)
        if not full_refresh and target != "spark" and _is_current(workspace, is_trusted):
            require_sound(workspace)
            return BuildResult(built=False, nodes=0)
        if not is_trusted:
            discard_cached_files(workspace)
        project = with_own_models(workspace) if is_trusted else PROJECT_FOLDER
        lacks_own = not is_trusted and bool(own_files(workspace))
        require_sound(workspace, every_file=full_refresh)
        if may_tidy:
            compact(workspace, progress)
        fingerprint = build_fingerprint(workspace)
        try:
            draft = prepare_draft(workspace, schemas)
            run_models = partial(_run_models, workspace, schemas, full_refresh, on_spark, progress)
            ran = (
                run_on_spark(workspace, schemas, run_models, progress) if on_spark else run_models()
            )
            if project != PROJECT_FOLDER:
                own = run_dbt(workspace, draft, [*BUILD, *ONLY_OWN], progress, project=project)
                ran += RunSummary.of(own)
            # If the settings were edited during the build, its roll-ups are already out of date.
            if may_tidy and fingerprint == build_fingerprint(workspace):
                drop_old_telemetry(workspace, progress)
                fingerprint = build_fingerprint(workspace)
            progress("Publishing the build")
            finished = _published_tables(workspace, fingerprint + WITHOUT_OWN_MODELS * lacks_own)
        except (duckdb.Error, BuildError) as error:
            require_sound(workspace, every_file=True)
            raise error if isinstance(error, BuildError) else BuildError.because(error) from None
        # A client that wrote to the old file may have left a log, which would corrupt the new one.
        workspace.database_file.with_suffix(".duckdb.wal").unlink(missing_ok=True)
        move_atomically(finished, workspace.database_file)
    warnings = tuple(f"A dbt test warned. {warning}." for warning in ran.warnings)
    return BuildResult(True, ran.nodes, lacks_own, warnings)


def prepare_draft(workspace: Workspace, schemas: RawSchemas) -> Path:
    """Make the database that dbt works in. The caller holds the workspace's lock."""
    with open_draft(workspace) as db:
        register_inputs(db, workspace, schemas)
    return draft_file(workspace)


def _run_models(
    workspace: Workspace,
    schemas: RawSchemas,
    full_refresh: bool,
    on_no_data: bool,
    progress: Progress,
) -> RunSummary:
    variables = dbt_variables(workspace.settings())
    compiled = None if full_refresh else compiled_build_for(variables, schemas, progress)
    if compiled and not on_no_data:
        return replay(workspace, schemas, compiled, progress)
    last_draft.discard(workspace)
    if compiled:
        with open_draft(workspace) as db:
            return compiled.run(db, progress)
    command = [*BUILD, "--no-partial-parse"] if full_refresh else BUILD
    results = run_dbt(workspace, draft_file(workspace), command, progress)
    with open_draft(workspace) as db:
        RollupStore(db, workspace, schemas).start_over()
    return RunSummary.of(results)


def _is_current(workspace: Workspace, with_own_models: bool) -> bool:
    try:
        with Warehouse.open(workspace.root, rebuild=False) as warehouse:
            return warehouse.is_current() and not (with_own_models and warehouse.lacks_own_models())
    except WorkspaceError:
        return False


def _published_tables(workspace: Workspace, fingerprint: str) -> Path:
    """Return a database file that holds only the marts and the stored macros."""
    finished = workspace.scratch_folder / "finished.duckdb"
    with open_draft(workspace) as db:
        drafting = db.execute(
            "select schema_name from duckdb_schemas() "
            "where database_name = 'draft' and schema_name != 'main'"
        ).fetchall()
        for (schema,) in drafting:
            db.execute(f"drop schema {schema} cascade")
        for mart, table in db.execute(_MARTS_THAT_ARE_VIEWS).fetchall():
            db.execute(f"drop view {mart}; alter table {table} rename to {mart}")
        db.execute("create table build_info as select ? as fingerprint", [fingerprint])
        db.execute("checkpoint")
        used = "select max(used_blocks * block_size) from pragma_database_size()"
        if db.execute(used).fetchall()[0][0] > _COPIED_UP_TO_BYTES:
            return draft_file(workspace)
        db.execute(f"attach {literal(finished)} as finished")
        db.execute("copy from database draft to finished")
        db.execute("checkpoint finished")
    return finished
