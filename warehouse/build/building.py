"""A build: run the models on a new file, and rename it into place once its tests pass."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import duckdb

from fleetgauge.warehouse.build.compiled_cache import plan_for
from fleetgauge.warehouse.build.dbt_project import (
    PROJECT_FOLDER,
    WITHOUT_OWN_MODELS,
    build_fingerprint,
    dbt_variables,
)
from fleetgauge.warehouse.build.dbt_runner import BUILD, run_dbt
from fleetgauge.warehouse.build.drafts import draft_file, open_draft
from fleetgauge.warehouse.build.incremental import KeptDays
from fleetgauge.warehouse.build.inputs import RawSchemas, register_inputs
from fleetgauge.warehouse.build.own_models import ONLY_OWN, own_files, with_own_models
from fleetgauge.warehouse.build.partial import last_draft
from fleetgauge.warehouse.build.partial.running import run_keeping_rows
from fleetgauge.warehouse.build.spark.building import run_on_spark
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
from fleetgauge.warehouse.workspace.own_code import OwnCode, discard_kept_files, may_run

# A copy frees the space that drafting took, which is not worth its time for a large build.
_COPIED_UP_TO_BYTES = 2**27


@dataclass(frozen=True)
class BuildResult:
    built: bool
    """False where the last build already had these inputs."""
    nodes: int
    """How many seeds, models and tests ran."""
    lacks_own_models: bool = False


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
        # A folder of links stands in for a workspace that can't be written to.
        may_tidy = own_code is not OwnCode.SKIP and not workspace.manifest_file.is_symlink()
        if may_tidy:
            tidy(workspace)
        if not full_refresh and target != "spark" and _is_current(workspace, is_trusted):
            require_sound(workspace)
            return BuildResult(built=False, nodes=0)
        if not is_trusted:
            discard_kept_files(workspace)
        project = with_own_models(workspace, PROJECT_FOLDER) if is_trusted else PROJECT_FOLDER
        lacks_own = not is_trusted and bool(own_files(workspace))
        require_sound(workspace, every_file=full_refresh)
        if may_tidy:
            compact(workspace, progress)
        fingerprint = build_fingerprint(workspace)
        try:
            draft = prepare_draft(workspace, schemas)
            run_models = partial(_run_models, workspace, schemas, full_refresh, on_spark, progress)
            nodes = (
                run_on_spark(workspace, schemas, run_models, progress) if on_spark else run_models()
            )
            if project != PROJECT_FOLDER:
                nodes += run_dbt(workspace, draft, [*BUILD, *ONLY_OWN], progress, project=project)
            # Settings that were edited meanwhile are not those of the draft's roll-ups.
            if may_tidy and fingerprint == build_fingerprint(workspace):
                drop_old_telemetry(workspace, progress)
                fingerprint = build_fingerprint(workspace)
            progress("Publishing the build")
            finished = _published_tables(workspace, fingerprint + WITHOUT_OWN_MODELS * lacks_own)
        except (duckdb.Error, BuildError) as error:
            require_sound(workspace, every_file=True)
            raise error if isinstance(error, BuildError) else BuildError.because(error) from None
        # A log left by a client that opened the old file for writing must not replay onto this one.
        workspace.database_file.with_suffix(".duckdb.wal").unlink(missing_ok=True)
        move_atomically(finished, workspace.database_file)
    return BuildResult(built=True, nodes=nodes, lacks_own_models=lacks_own)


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
) -> int:
    variables = dbt_variables(workspace.settings())
    plan = None if full_refresh else plan_for(variables, schemas, progress)
    if plan and not on_no_data:
        return run_keeping_rows(workspace, schemas, plan, progress)
    last_draft.discard(workspace)
    if plan:
        with open_draft(workspace) as db:
            return plan.run(db, progress)
    command = [*BUILD, "--no-partial-parse"] if full_refresh else BUILD
    nodes = run_dbt(workspace, draft_file(workspace), command, progress)
    with open_draft(workspace) as db:
        KeptDays(db, workspace, schemas).start_over()
    return nodes


def _is_current(workspace: Workspace, with_own_models: bool) -> bool:
    try:
        with Warehouse.open(workspace.root, rebuild=False) as warehouse:
            return warehouse.is_current() and not (with_own_models and warehouse.lacks_own_models())
    except WorkspaceError:
        return False


def _published_tables(workspace: Workspace, fingerprint: str) -> Path:
    """A file of the marts and macros alone."""
    finished = workspace.scratch_folder / "finished.duckdb"
    with open_draft(workspace) as db:
        drafting = db.execute(
            "select schema_name from duckdb_schemas() "
            "where database_name = 'draft' and schema_name != 'main'"
        ).fetchall()
        for (schema,) in drafting:
            db.execute(f"drop schema {schema} cascade")
        db.execute("create table build_info as select ? as fingerprint", [fingerprint])
        db.execute("checkpoint")
        used = "select max(used_blocks * block_size) from pragma_database_size()"
        if db.execute(used).fetchall()[0][0] > _COPIED_UP_TO_BYTES:
            return draft_file(workspace)
        db.execute(f"attach {literal(finished)} as finished")
        db.execute("copy from database draft to finished")
        db.execute("checkpoint finished")
    return finished
