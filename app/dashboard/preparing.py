"""Works out the slow pages' opening views of a large build before anyone asks for them.

A page takes part by defining `prepare(warehouse, scope)`, which draws nothing.
"""

import logging
import threading
import time
from contextlib import suppress

from streamlit import runtime

from fleetgauge.app.dashboard import builds
from fleetgauge.app.dashboard.filters import opening_scope
from fleetgauge.app.dashboard.navigation import find_views
from fleetgauge.warehouse import FleetgaugeError, Workspace

# A smaller build's pages take about a second each.
_PREPARED_FROM_BYTES = 2**26
_THREAD = "preparing"
_WARNS_OF_NO_SESSION = "streamlit.runtime.scriptrunner_utils.script_run_context"


def prepare_each_build(workspace: Workspace) -> None:
    """In the background, for as long as the process runs."""
    logging.getLogger(_WARNS_OF_NO_SESSION).addFilter(lambda record: record.threadName != _THREAD)
    threading.Thread(target=_follow, args=[workspace], name=_THREAD, daemon=True).start()


def prepare(workspace: Workspace) -> None:
    """What goes wrong here is left for the page to say, when somebody opens it."""
    for page in (view.module for view in find_views() if hasattr(view.module, "prepare")):
        with suppress(FleetgaugeError), builds.open_cached(workspace, rebuild=False) as warehouse:
            page.prepare(warehouse, opening_scope(warehouse))


def _follow(workspace: Workspace) -> None:
    prepared = None
    while True:
        time.sleep(1)
        if runtime.exists() and (build := builds.stamp(workspace)) not in (None, prepared):
            prepared = build
            with suppress(OSError):
                if workspace.database_file.stat().st_size >= _PREPARED_FROM_BYTES:
                    prepare(workspace)
