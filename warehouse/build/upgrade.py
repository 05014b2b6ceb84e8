"""Rebuilds a workspace whose last build came from another release's models.

It runs none of the workspace's own code.
"""

import hashlib
import logging
import os
import subprocess
import sys
from contextlib import suppress

from fleetgauge.warehouse.build.dbt_project import build_fingerprint
from fleetgauge.warehouse.build.own_models import own_files
from fleetgauge.warehouse.errors import BuildError, FleetgaugeError
from fleetgauge.warehouse.files.durable import write_atomically
from fleetgauge.warehouse.files.user_cache import cache_folder
from fleetgauge.warehouse.workspace.folder import Workspace

# With no logging set up, Python prints a warning on stderr as it is.
_log = logging.getLogger("fleetgauge")
# A separate process, since dbt changes the environment and the caller may be a server's thread.
_WORKER = (sys.executable, "-P", "-m", "fleetgauge.warehouse.build.upgrade_worker")


def can_build_in(workspace: Workspace) -> bool:
    """False if the folder is read-only, or the build would wait for the caller's own lock."""
    # A build deletes files in the private folder, and someone else's symlink could lead anywhere.
    if workspace.is_locked_by_caller() or workspace.private_folder.is_symlink():
        return False
    needed = (workspace.root, workspace.private_folder, workspace.lock_file)
    return all(os.access(path, os.W_OK) for path in needed if path.exists())


def stand_in(workspace: Workspace) -> Workspace:
    """A folder in the user's cache with links to the workspace's inputs, to build in instead."""
    name = hashlib.sha256(bytes(workspace.root)).hexdigest()[:16]
    linked = Workspace(cache_folder() / "rebuilt" / name)
    linked.root.mkdir(mode=0o700, parents=True, exist_ok=True)
    for path in workspace.root.iterdir():
        if not path.name.startswith((".", workspace.database_file.name)):
            with suppress(FileExistsError):
                (linked.root / path.name).symlink_to(path)
    for link in linked.root.iterdir():
        if link.is_symlink() and not link.exists():
            link.unlink(missing_ok=True)
    return linked


def rebuild(workspace: Workspace, place: Workspace) -> None:
    """Build `place`: the workspace or its stand-in. A failure is retried once inputs change."""
    failure_file, fingerprint = place.private_folder / "failed-rebuild", build_fingerprint(place)
    with suppress(FileNotFoundError):
        tried, _, cause = failure_file.read_text(encoding="utf-8").partition("\n")
        if tried == fingerprint:
            raise BuildError(cause)
    where = "" if place is workspace else f" in {place.root}, as it is read-only or locked"
    without = " without its own models" if own_files(workspace) else ""
    _log.warning(
        f"{workspace.root} was built by another release. Rebuilding it once{without}{where}, "
        "after any ingest or build that is under way..."
    )
    done = subprocess.run(
        [*_WORKER, str(place.root)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2]
        cause = BuildError.cause_in(last_line)
        if done.returncode != FleetgaugeError.exit_code:
            raise BuildError(f"the build was stopped (exit code {done.returncode}).")
        with suppress(OSError):
            write_atomically(failure_file, f"{fingerprint}\n{cause}")
        raise BuildError(cause)
    for warning in done.stdout.splitlines():
        _log.warning(f"Warning: {warning}")


def give_up(workspace: Workspace, error: Exception) -> str:
    """Warn that the other release's build stays in use, and return the warning."""
    message = (
        f"{workspace.root} was built by another release, and can't be rebuilt: "
        f"{str(error).rstrip('.')}. Until that is mended and `fleetgauge build` has run, the old "
        "build answers what it can."
    )
    _log.warning(f"Warning: {message}")
    return message
