"""What the suites last found, kept so that `status` can name it without running them."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from fleetgauge.warehouse.files.durable import write_atomically
from fleetgauge.warehouse.query.connection import Warehouse
from fleetgauge.warehouse.workspace.folder import Workspace

_FILE = "expectations.json"


class Failure(BaseModel):
    """An expectation that a cluster's rows don't meet, or a suite that can't run."""

    suite: str
    message: str
    is_critical: bool
    is_own: bool
    """From the workspace's checks/."""
    cluster: str | None = None
    occurrences: int = 1


class _Saved(BaseModel):
    state: str
    failures: list[Failure]


def own_suites(workspace: Workspace) -> list[Path]:
    """The files in checks/, including formats that we can't read, so those get reported."""
    files = (workspace.root / "checks").glob("[!.]*")
    return sorted(f for f in files if f.suffix.lower() in (".toml", ".json", ".yml", ".yaml"))


def state_of(warehouse: Warehouse) -> str:
    """A digest that changes with the build, and with the workspace's suites."""
    digest = hashlib.sha256(str(warehouse.rows("select fingerprint from build_info")).encode())
    for path in own_suites(warehouse.workspace):
        with suppress(OSError):
            digest.update(f"{path.name} {path.stat().st_size} {path.stat().st_mtime_ns}".encode())
    return digest.hexdigest()


def save_failures(workspace: Workspace, state: str, failures: Sequence[Failure]) -> None:
    # Someone who may only read the workspace can still check it.
    with suppress(OSError):
        saved = _Saved(state=state, failures=list(failures))
        write_atomically(workspace.private_folder / _FILE, saved.model_dump_json())


def saved_failures(warehouse: Warehouse) -> list[Failure] | None:
    """None unless these suites have run on this build."""
    try:
        content = (warehouse.workspace.private_folder / _FILE).read_bytes()
        saved = _Saved.model_validate_json(content)
    except (OSError, ValueError):
        return None
    return saved.failures if saved.state == state_of(warehouse) else None
