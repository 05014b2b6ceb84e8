"""A saved copy of the last large draft, which a partial rebuild starts from.

A build moves the file away, and saves a new one only once its tests have passed. So the file is
always a complete build, and after a failure or a kill there is none.
"""

import shutil
from contextlib import suppress
from pathlib import Path

import duckdb

from fleetgauge.warehouse.build.compiled_build import CompiledBuild
from fleetgauge.warehouse.build.drafts import draft_file
from fleetgauge.warehouse.files.durable import move_atomically
from fleetgauge.warehouse.query.connection import OFFLINE
from fleetgauge.warehouse.workspace.folder import Workspace

# Below this size, building everything is as quick as finding what has changed.
SAVED_FROM_BYTES = 2**28


def last_draft_file(workspace: Workspace) -> Path:
    return workspace.private_folder / "last_draft.duckdb"


def resume(workspace: Workspace, compiled: CompiledBuild) -> bool:
    """Make the last draft the current one, if the same compiled build made it."""
    last = last_draft_file(workspace)
    if _compiled_key(last) != compiled.key:
        discard(workspace)
        return False
    last.replace(draft_file(workspace))
    return True


def save(workspace: Workspace) -> None:
    """Copy the draft, which must be closed. If the disk is full, the next build is just slower."""
    draft, copy = draft_file(workspace), workspace.scratch_folder / "copy.duckdb"
    if draft.stat().st_size >= SAVED_FROM_BYTES:
        with suppress(OSError):
            move_atomically(shutil.copyfile(draft, copy), last_draft_file(workspace))
        copy.unlink(missing_ok=True)


def discard(workspace: Workspace) -> None:
    last_draft_file(workspace).unlink(missing_ok=True)


def _compiled_key(file: Path) -> str | None:
    with suppress(duckdb.Error), duckdb.connect(file, read_only=True, config=OFFLINE) as db:
        return str(db.execute("from made_from.compiled_build").fetchall()[0][0])
    return None
