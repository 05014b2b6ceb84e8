"""The last large draft, which the next build starts from.

A build takes the file away, and puts one back only once its tests have passed. So the file is
always a whole build, and after a failure or a kill there is none.
"""

import shutil
from contextlib import suppress
from pathlib import Path

import duckdb

from fleetgauge.warehouse.build.compiled_build import Plan
from fleetgauge.warehouse.build.drafts import draft_file
from fleetgauge.warehouse.files.durable import move_atomically
from fleetgauge.warehouse.query.connection import OFFLINE
from fleetgauge.warehouse.workspace.folder import Workspace

# A smaller draft is built whole in the time that finding its changes would take.
KEPT_FROM_BYTES = 2**28


def last_draft_file(workspace: Workspace) -> Path:
    return workspace.private_folder / "last_draft.duckdb"


def resume(workspace: Workspace, plan: Plan) -> bool:
    """Put it in the draft's place, if this plan made it."""
    last = last_draft_file(workspace)
    if _plan_key(last) != plan.key:
        discard(workspace)
        return False
    last.replace(draft_file(workspace))
    return True


def keep(workspace: Workspace) -> None:
    """The draft is closed. With no room for a copy, the next build only takes longer."""
    draft, copy = draft_file(workspace), workspace.scratch_folder / "copy.duckdb"
    if draft.stat().st_size >= KEPT_FROM_BYTES:
        with suppress(OSError):
            move_atomically(shutil.copyfile(draft, copy), last_draft_file(workspace))
        copy.unlink(missing_ok=True)


def discard(workspace: Workspace) -> None:
    last_draft_file(workspace).unlink(missing_ok=True)


def _plan_key(file: Path) -> str | None:
    with suppress(duckdb.Error), duckdb.connect(file, read_only=True, config=OFFLINE) as db:
        return str(db.execute("from made_from.plan").fetchall()[0][0])
    return None
