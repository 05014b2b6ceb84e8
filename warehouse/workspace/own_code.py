"""Decides whether a build may run the workspace's own code, which may have come from anyone.

That code is its models and macros, its Spark settings (which can name programs and servers), and
the files cached between builds (which can hold SQL).
"""

import hashlib
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from fleetgauge.warehouse.build.own_models import own_files
from fleetgauge.warehouse.files.user_cache import cache_folder
from fleetgauge.warehouse.workspace.folder import Workspace

MISSING_MODELS = (
    "The tables of this workspace's own models are missing, since those are code. Read its "
    "models/ folder, then run `fleetgauge build`."
)


class OwnCode(StrEnum):
    RUN = "run"
    """For `build`, `ingest`, `refresh` and `dbt`. Asking for one of them approves the code."""
    IF_APPROVED = "if-approved"
    """For the build that follows another change, such as a correction."""
    SKIP = "skip"
    """For opening a workspace."""


def may_run(workspace: Workspace, own_code: OwnCode) -> bool:
    """The caller holds the workspace's lock."""
    if own_code is OwnCode.RUN:
        with suppress(OSError, RuntimeError):  # RuntimeError: the user has no home folder.
            _approval_file(workspace).parent.mkdir(parents=True, exist_ok=True)
            _approval_file(workspace).write_bytes(_digest(workspace))
        return True
    return own_code is OwnCode.IF_APPROVED and is_approved(workspace)


def is_approved(workspace: Workspace) -> bool:
    """Whether this user has asked for a build of exactly this code, in this folder."""
    try:
        return _approval_file(workspace).read_bytes() == _digest(workspace)
    except (OSError, RuntimeError):
        return False


def discard_cached_files(workspace: Workspace) -> None:
    """Move them to the scratch folder for deletion, so that no symlink among them is followed."""
    private = workspace.private_folder
    for path in [*private.glob("*.duckdb*"), *private.glob("dbt*")]:
        path.rename(workspace.scratch_folder / f"discarded-{path.name}")


def _approval_file(workspace: Workspace) -> Path:
    return cache_folder() / "approved" / hashlib.sha256(bytes(workspace.root)).hexdigest()[:16]


def _digest(workspace: Workspace) -> bytes:
    # An archive can't set ctime, so another workspace unpacked at this path gets another digest.
    made_at = workspace.lock_file.stat().st_ctime_ns
    spark = workspace.settings().model_dump_json(include={"engine": {"target"}, "spark": True})
    files = [(str(path), path.read_bytes()) for path in own_files(workspace)]
    return hashlib.sha256(repr((made_at, spark, files)).encode()).digest()
