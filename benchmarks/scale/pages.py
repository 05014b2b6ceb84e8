"""Times the dashboard's pages on each workspace named, and prints the seconds as JSON."""

import json
import logging
import os
import sys
from unittest.mock import patch

import streamlit as st
from streamlit.testing.v1 import AppTest

from fleetgauge.app.dashboard import navigation


def page_seconds(workspace: str) -> dict[str, tuple[float, float]]:
    """For each page, a build's first visit, and a later one that finds its results remembered."""
    os.environ["FLEETGAUGE_WORKSPACE"] = workspace
    views, seconds = navigation.find_views(), {}
    for view in views:
        st.cache_resource.clear()
        seconds[view.title] = (_visit(view, views), _visit(view, views))
    return seconds


def _visit(view: navigation.View, views: list[navigation.View]) -> float:
    app = AppTest.from_function(_timed_script, default_timeout=900)
    # The first page is the one that opens.
    opening_with_it = sorted(views, key=lambda each: each is not view)
    with patch.object(navigation, "find_views", lambda: opening_with_it):
        app.run()
    if app.exception or app.title[0].value != view.title:
        sys.exit(f"The page {view.title} failed: {app.exception}")
    return float(app.session_state.seconds)


def _timed_script() -> None:
    """Timed from inside, as the test harness's own start would flatter every ratio."""
    import runpy
    import time

    import streamlit as st

    started = time.perf_counter()
    runpy.run_module("fleetgauge.app.dashboard.main")
    st.session_state.seconds = time.perf_counter() - started


if __name__ == "__main__":
    # Streamlit would warn of each call outside a session.
    logging.disable(logging.WARNING)
    # The first workspace also takes the time of the imports.
    print(json.dumps([page_seconds(workspace) for workspace in sys.argv[1:]]))
