"""The script that Streamlit runs on every interaction. Each run opens the newest build."""

import os
from functools import partial

import streamlit as st

from fleetgauge.analytics.scope import has_simulated_files
from fleetgauge.app import wording
from fleetgauge.app.dashboard import address, authors, builds
from fleetgauge.app.dashboard.filters import choose_scope
from fleetgauge.app.dashboard.navigation import View, find_views
from fleetgauge.app.dashboard.notices import show_first_steps
from fleetgauge.app.document import as_streamlit
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.warehouse import FleetgaugeError, Workspace
from fleetgauge.warehouse.workspace.own_code import MISSING_MODELS

_TIGHTER = """<style>
    [data-testid=stMainBlockContainer] {padding: 3rem 3rem 4rem}
    [data-testid=stSidebarHeader] {height: 2rem; margin: 0}
    .st-key-menu {gap: 0.35rem}
</style>"""


def _show(view: View) -> None:
    workspace = Workspace(os.environ["FLEETGAUGE_WORKSPACE"])
    build = builds.stamp(workspace)
    try:
        _show_page(view, workspace, is_built=build is not None)
    except address.AddressError as error:
        st.error(plain(str(error)))
        address.link(view.name, "Start again, with no filter", dict.fromkeys(address.FILTERS))
    except FleetgaugeError as error:
        st.error(as_streamlit.message(str(error)))
    if view.follows_builds:
        builds.follow(workspace, build)


def _show_page(view: View, workspace: Workspace, *, is_built: bool) -> None:
    as_streamlit.begin_page()
    if not workspace.sources():
        if hasattr(view.module, "show_without_data"):
            view.module.show_without_data(workspace)
            return
        if not is_built:
            st.title(view.title, anchor=False)
            show_first_steps()
            return
    with builds.open_cached(workspace) as warehouse:
        scope = choose_scope(warehouse)
        if has_simulated_files(warehouse):
            as_streamlit.mark_simulated()
        if not warehouse.is_current():
            st.warning(wording.STALE)
        if warehouse.lacks_own_models():
            st.warning(MISSING_MODELS)
        view.module.show(warehouse, scope)


views = find_views()
pages = {v.name: st.Page(partial(_show, v), title=v.title, url_path=v.name) for v in views}
address.register(pages)
authors.note_visitor()
# Streamlit's own menu would drop the filters from the address.
chosen = st.navigation(list(pages.values()), position="hidden")
st.set_page_config(page_title=f"{chosen.title} · fleetgauge", layout="wide")
st.html(_TIGHTER)
st.sidebar.header("fleetgauge", anchor=False)
with st.sidebar.container(key="menu"):
    for each in views:
        address.link(each.name, each.title, width="stretch")
chosen.run()
