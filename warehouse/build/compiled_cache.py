"""Caches compiled builds in the user's cache folder, one for each set of dbt variables."""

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

from fleetgauge.warehouse.build import compiled_build
from fleetgauge.warehouse.build.compiled_build import CompiledBuild, Recorder
from fleetgauge.warehouse.build.dbt_project import models_digest
from fleetgauge.warehouse.build.dbt_runner import BUILD, run_dbt
from fleetgauge.warehouse.build.drafts import draft_file, open_draft
from fleetgauge.warehouse.build.inputs import RawSchemas, register_inputs
from fleetgauge.warehouse.dbt_files import PROJECT_FOLDER
from fleetgauge.warehouse.errors import BuildError
from fleetgauge.warehouse.files.durable import write_atomically
from fleetgauge.warehouse.files.user_cache import cache_folder
from fleetgauge.warehouse.progress import Progress, silent
from fleetgauge.warehouse.workspace.folder import Workspace

_FILE = "compiled_build.json"
_UNUSED_FOR_S = 30 * 86400
_COMPILING = "Compiling the models, once for these settings"
_NO_ROOM = re.compile("No space left|quota exceeded", re.IGNORECASE)


def compiled_build_for(
    variables: Mapping[str, object], schemas: RawSchemas, progress: Progress = silent
) -> CompiledBuild | None:
    """The compiled build for these dbt variables. If it isn't cached, dbt compiles it first.

    Returns None if the cache can't be written.
    """
    libraries = [version(name) for name in ("dbt-core", "dbt-duckdb", "duckdb")]
    recorder = Path(compiled_build.__file__).read_text(encoding="utf-8")
    key = _digest(models_digest(), variables, schemas, libraries, recorder)
    try:
        # dbt runs in an empty workspace. A stable path lets it re-parse only what has changed.
        blank = Workspace(cache_folder() / "compiled" / _digest(str(PROJECT_FOLDER), variables))
        if compiled := _cached(blank, key):
            return compiled
        progress(_COMPILING)
        with blank.lock():
            return _cached(blank, key) or _record(blank, key, variables, schemas, progress)
    except (OSError, RuntimeError):  # RuntimeError: the user has no home folder.
        return None
    except BuildError as error:
        if _NO_ROOM.search(str(error)):
            return None
        raise


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def _cached(blank: Workspace, key: str) -> CompiledBuild | None:
    try:
        compiled = CompiledBuild.model_validate_json((blank.root / _FILE).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
    with suppress(OSError):
        blank.root.touch()
    return compiled if compiled.key == key else None


def _record(
    blank: Workspace,
    key: str,
    variables: Mapping[str, object],
    schemas: RawSchemas,
    progress: Progress,
) -> CompiledBuild:
    def compiling(step: str, done: int = 0, total: int | None = None) -> None:
        progress(_COMPILING, done, total)

    _drop_unused(blank.root.parent)
    with open_draft(blank) as db:
        register_inputs(db, blank, schemas)
    recorder = Recorder()
    results = run_dbt(
        blank, draft_file(blank), BUILD, compiling, variables=variables, listeners=[recorder]
    )
    compiled = recorder.compiled_build(key, results)
    write_atomically(blank.root / _FILE, compiled.model_dump_json(indent=1))
    return compiled


def _drop_unused(folder: Path) -> None:
    for file in folder.glob(f"{'[0-9a-f]' * 32}/{_FILE}"):
        if file.parent.stat().st_mtime < time.time() - _UNUSED_FOR_S:
            shutil.rmtree(file.parent, ignore_errors=True)
