"""A visitor to a prepared build waits for no analysis."""

import streamlit as st

from fleetgauge.app.dashboard import builds, preparing
from fleetgauge.app.dashboard.navigation import find_views
from tests.app.dashboard.test_addresses import opened


def test_no_page_works_anything_out_once_its_build_is_prepared(site, monkeypatch):
    worked, stored = [], builds._stored
    monkeypatch.setattr(
        builds, "_stored", lambda key, work: stored(key, lambda: worked.append(key) or work())
    )
    st.cache_resource.clear()
    preparing.prepare(site.workspace)
    assert [
        name for name in ("'status'", "'fleet_map'", "'_survival'") if name not in str(worked)
    ] == []
    worked.clear()
    for view in find_views():
        opened(site, view.name, {})
    assert worked == []
