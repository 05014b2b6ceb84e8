"""Keeps plans in the user's cache folder, where all workspaces with the same settings share one."""

import hashlib
import json
import re
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from pydantic import ValidationError

from fleetgauge.warehouse.build import compiled_build as plan_module
from fleetgauge.warehouse.build.compiled_build import Plan, Recorder
from fleetgauge.warehouse.build.dbt_project import PROJECT_FOLDER, models_digest
from fleetgauge.warehouse.build.dbt_runner import BUILD, run_dbt
from fleetgauge.warehouse.build.drafts import draft_file, open_draft
from fleetgauge.warehouse.build.inputs import RawSchemas, register_inputs
from fleetgauge.warehouse.errors import BuildError
from fleetgauge.warehouse.files.durable import write_atomically
from fleetgauge.warehouse.files.user_cache import cache_folder
from fleetgauge.warehouse.progress import Progress, silent
from fleetgauge.warehouse.workspace.folder import Workspace

_UNUSED_FOR_S = 30 * 86400
_COMPILING = "Compiling the models, once for these settings"
_NO_ROOM = re.compile("No space left|quota exceeded", re.IGNORECASE)


def plan_for(
    variables: Mapping[str, object], schemas: RawSchemas, progress: Progress = silent
) -> Plan | None:
    """The plan for these dbt variables, which dbt records first if need be.

    None where the cache can't be written.
    """
    libraries = [version(name) for name in ("dbt-core", "dbt-duckdb", "duckdb")]
    recorder = Path(plan_module.__file__).read_text(encoding="utf-8")
    key = _digest(models_digest(), variables, schemas, libraries, recorder)
    try:
        # An empty workspace, whose path stays the same so that dbt parses only what has changed.
        blank = Workspace(cache_folder() / "plans" / _digest(str(PROJECT_FOLDER), variables))
        if plan := _kept_plan(blank, key):
            return plan
        progress(_COMPILING)
        with blank.lock():
            return _kept_plan(blank, key) or _record(blank, key, variables, schemas, progress)
    except (OSError, RuntimeError):  # The second is for a user with no home folder.
        return None
    except BuildError as error:
        if _NO_ROOM.search(str(error)):
            return None
        raise


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def _kept_plan(blank: Workspace, key: str) -> Plan | None:
    try:
        plan = Plan.model_validate_json((blank.root / "plan.json").read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
    with suppress(OSError):
        blank.root.touch()
    return plan if plan.key == key else None


def _record(
    blank: Workspace,
    key: str,
    variables: Mapping[str, object],
    schemas: RawSchemas,
    progress: Progress,
) -> Plan:
    def compiling(step: str, done: int = 0, total: int | None = None) -> None:
        progress(_COMPILING, done, total)

    _drop_unused(blank.root.parent)
    with open_draft(blank) as db:
        register_inputs(db, blank, schemas)
    recorder = Recorder()
    nodes = run_dbt(
        blank, draft_file(blank), BUILD, compiling, variables=variables, listeners=[recorder]
    )
    plan = Plan(key=key, nodes=nodes, steps=recorder.steps)
    write_atomically(blank.root / "plan.json", plan.model_dump_json(indent=1))
    return plan


def _drop_unused(folder: Path) -> None:
    for plan_file in folder.glob(f"{'[0-9a-f]' * 32}/plan.json"):
        if plan_file.parent.stat().st_mtime < time.time() - _UNUSED_FOR_S:
            shutil.rmtree(plan_file.parent, ignore_errors=True)
