"""Times the dashboard's pages on one workspace, and prints the seconds of each as JSON."""

import json
import os
import sys
import time
from importlib.resources import files
from unittest.mock import patch

import streamlit as st
from streamlit.testing.v1 import AppTest

from fleetgauge.app.dashboard import navigation

REPEATS = 3


def page_seconds(workspace: str) -> dict[str, float]:
    """The least of a few first visits: imports are done, and no result is remembered."""
    os.environ["FLEETGAUGE_WORKSPACE"] = workspace
    views = navigation.find_views()
    return {view.title: min(_visit(view, views) for _ in range(REPEATS)) for view in views}


def _visit(view: navigation.View, views: list[navigation.View]) -> float:
    st.cache_resource.clear()
    app = AppTest.from_file(str(files("fleetgauge.app.dashboard") / "main.py"), default_timeout=900)
    # The first page is the one that opens.
    opening_with_it = sorted(views, key=lambda each: each is not view)
    with patch.object(navigation, "find_views", lambda: opening_with_it):
        started = time.perf_counter()
        app.run()
        seconds = time.perf_counter() - started
    if app.exception or app.title[0].value != view.title:
        sys.exit(f"The page {view.title} failed: {app.exception}")
    return seconds


if __name__ == "__main__":
    print(json.dumps(page_seconds(sys.argv[1])))
