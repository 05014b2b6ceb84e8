"""Shows what a kill at any step of an action would leave on disk."""

import shutil
import sys
from contextlib import contextmanager

from fleetgauge.warehouse import Workspace

_watchers = []


def _on_audit_event(event, arguments):
    is_write = event == "open" and set(str(arguments[1])) & set("wax")
    if _watchers and (is_write or event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir")):
        watcher = _watchers.pop()
        try:
            watcher(event, str(arguments[0]))
        finally:
            _watchers.append(watcher)


sys.addaudithook(_on_audit_event)


@contextmanager
def before_each_change(watcher):
    """Call `watcher` before Python creates, renames or deletes any file."""
    _watchers.append(watcher)
    try:
        yield
    finally:
        _watchers.clear()


def states_during(workspace, folder, action):
    """A copy of the workspace at every step of an action: what `kill -9` would leave there."""
    copies = []

    def copy(event, path):
        if "/dbt" not in path and "/compiled/" not in path:
            ignore = shutil.ignore_patterns("dbt")
            copies.append(
                Workspace(shutil.copytree(workspace.root, folder / str(len(copies)), ignore=ignore))
            )

    with before_each_change(copy):
        action()
    return copies
