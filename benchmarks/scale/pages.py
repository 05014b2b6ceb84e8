"""Times the dashboard's pages on one workspace, and prints the seconds of each as JSON."""

import json
import os
import sys
from unittest.mock import patch

import streamlit as st
from streamlit.testing.v1 import AppTest

from fleetgauge.app.dashboard import navigation

REPEATS = 2


def page_seconds(workspace: str) -> dict[str, float]:
    """The least of two first visits: imports are done, and no result is remembered."""
    os.environ["FLEETGAUGE_WORKSPACE"] = workspace
    views = navigation.find_views()
    return {view.title: min(_visit(view, views) for _ in range(REPEATS)) for view in views}


def _visit(view: navigation.View, views: list[navigation.View]) -> float:
    st.cache_resource.clear()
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
    print(json.dumps(page_seconds(sys.argv[1])))
