"""Runs dbt's own command line on a workspace's data, in a database that is never published."""

import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from importlib.metadata import version

from fleetgauge.warehouse.build.building import prepare_draft
from fleetgauge.warehouse.build.compiled_cache import compiled_build_for
from fleetgauge.warehouse.build.dbt_project import dbt_variables, inputs_digest
from fleetgauge.warehouse.build.dbt_runner import dbt_environment
from fleetgauge.warehouse.build.drafts import draft_file, open_draft
from fleetgauge.warehouse.build.inputs import RawSchemas
from fleetgauge.warehouse.build.own_models import copy_project
from fleetgauge.warehouse.errors import BuildError
from fleetgauge.warehouse.files.durable import move_atomically
from fleetgauge.warehouse.progress import Progress
from fleetgauge.warehouse.store.integrity import require_sound
from fleetgauge.warehouse.workspace.folder import Workspace
from fleetgauge.warehouse.workspace.own_code import OwnCode, may_run

_READS_TABLES = {"build", "generate", "retry", "run", "run-operation", "seed", "show", "test"}
_ASKS_FOR_UNIT_TESTS = re.compile(r"\b(test_type:unit|unit_test)\b")
# With -P, no module is imported from the folder that the user happens to be in.
_DBT = (sys.executable, "-P", "-c", "from dbt.cli.main import cli; cli(prog_name='fleetgauge dbt')")


class DbtSandbox:
    """A copy of the dbt project, with a database and a target folder of its own."""

    def __init__(self, workspace: Workspace) -> None:
        workspace.require()
        self._workspace = workspace
        self._folder = workspace.private_folder / "dbt-sandbox"
        self._project = self._folder / "project"
        # The compiled SQL calls its database by this file's name.
        self._database = self._folder / draft_file(workspace).name

    def lock(self, progress: Progress) -> AbstractContextManager[None]:
        """Hold this to prepare and run. It isn't the workspace's, so no ingest waits for dbt."""
        waiting = "Waiting for another `fleetgauge dbt` to finish"
        return Workspace(self._folder).lock(lambda *_, **__: progress(waiting))

    def prepare(
        self, arguments: Sequence[str], schemas: RawSchemas, progress: Progress
    ) -> str | None:
        """Bring the project up to date, and the database too if the command reads it.

        If a model or test fails, the tables built by then are kept, and the cause is returned.
        """
        with self._workspace.lock(progress):
            may_run(self._workspace, OwnCode.RUN)
            variables = dbt_variables(self._workspace.settings())
            copy_project(self._workspace, self._project, vars=variables)
            if _READS_TABLES & {*arguments} and "-h" not in arguments:
                return self._fill_database(schemas, progress)
        return None

    def run(self, arguments: Sequence[str]) -> int:
        """Run dbt on this process's standard streams, and return its exit code."""
        environment = self._environment()
        # Our unit tests expect the default settings, so they run only when asked for.
        if {"build", "test"} & {*arguments} and not _ASKS_FOR_UNIT_TESTS.search(
            " ".join(arguments)
        ):
            environment["DBT_EXCLUDE_RESOURCE_TYPES"] = "unit_test"
        return subprocess.run([*_DBT, *arguments], env=environment, check=False).returncode

    def _fill_database(self, schemas: RawSchemas, progress: Progress) -> str | None:
        """Build our models in it, unless that was last done from the same inputs."""
        workspace, record = self._workspace, self._folder / "built-from.txt"
        # Its views of the raw files hold the workspace's path.
        inputs = f"{version('fleetgauge')} {workspace.root} {inputs_digest(workspace)}"
        if self._database.exists() and record.exists() and record.read_text("utf-8") == inputs:
            return None
        require_sound(workspace)
        record.unlink(missing_ok=True)
        draft = prepare_draft(workspace, schemas)
        failure = _build_models(workspace, schemas, progress)
        self._database.with_suffix(".duckdb.wal").unlink(missing_ok=True)
        move_atomically(draft, self._database)
        record.write_text(inputs, "utf-8")
        return failure

    def _environment(self) -> dict[str, str]:
        return dbt_environment(self._database, self._workspace) | {
            "DBT_PROJECT_DIR": str(self._project),
            "DBT_PROFILES_DIR": str(self._project),
            "DBT_TARGET_PATH": str(self._folder / "target"),
            "DBT_LOG_PATH": str(self._folder / "logs"),
            "DO_NOT_TRACK": "1",
        }


def _build_models(workspace: Workspace, schemas: RawSchemas, progress: Progress) -> str | None:
    """A failure is only reported, since it may be just what the user has come to look into."""
    try:
        compiled = compiled_build_for(dbt_variables(workspace.settings()), schemas, progress)
        if not compiled:
            return "the start, as the cache can't be written; run `fleetgauge dbt build`"
        with open_draft(workspace) as db:
            compiled.run(db, progress)
    except BuildError as error:
        return BuildError.cause_in(str(error))
    return None
