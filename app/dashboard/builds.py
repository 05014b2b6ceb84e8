"""Follows the warehouse from one build to the next."""

import subprocess
import sys
from collections.abc import Callable
from typing import Any

import streamlit as st

from fleetgauge.warehouse import BuildError, Warehouse, Workspace
from fleetgauge.warehouse.workspace.own_code import OwnCode

_LOOK_EVERY_S = 10
_BUILD = "from fleetgauge.app.cli.main import main; main()"


def stamp(workspace: Workspace) -> tuple[int, int] | None:
    """Differs from one build to the next, since each replaces the file."""
    try:
        found = workspace.database_file.stat()
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns


@st.fragment(run_every=_LOOK_EVERY_S)
def follow(workspace: Workspace, shown: tuple[int, int] | None) -> None:
    if stamp(workspace) != shown:
        st.rerun()


def open_cached(workspace: Workspace, *, rebuild: bool = True) -> Warehouse:
    """The newest build. All its visitors share the results of the slow analyses."""
    warehouse = Warehouse.open(workspace.root, rebuild=rebuild)
    build = (workspace.root, warehouse.rows("from build_info"), stamp(workspace))
    warehouse.cache = lambda key, work: _stored(repr((build, workspace.settings(), key)), work)
    return warehouse


@st.cache_resource(max_entries=256, show_spinner=False)
def _stored(key: str, _work: Callable[[], Any]) -> Any:
    return _work()


def rebuild(workspace: Workspace) -> None:
    """In a process of its own, as dbt changes the environment that other visitors' threads read."""
    command = [sys.executable, "-P", "-c", _BUILD, "build", "--workspace", str(workspace.root)]
    command += ["--own-code", OwnCode.IF_APPROVED]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    if finished.returncode:
        raise BuildError(finished.stderr.strip().rpartition("\n")[2].removeprefix("Error: "))
