"""Follows the warehouse from one build to the next."""

import subprocess
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from fleetgauge.warehouse import BuildError, Warehouse, Workspace
from fleetgauge.warehouse.own_code import OwnCode

_Result = TypeVar("_Result")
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


def remembered(analysis: Callable[..., _Result], warehouse: Warehouse, *arguments: Any) -> _Result:
    """`analysis(warehouse, *arguments)`, worked out once for a build. Don't change the result."""
    workspace = warehouse.workspace
    build = (workspace.root, warehouse.rows("from build_info"), stamp(workspace))
    key = repr((build, workspace.settings(), analysis.__module__, analysis.__qualname__, arguments))
    result: _Result = _stored(key, lambda: analysis(warehouse, *arguments))
    return result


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
