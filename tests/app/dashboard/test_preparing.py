"""A visitor to a prepared build finds its slow analyses done."""

import pytest
import streamlit as st

from fleetgauge.app.dashboard import builds, preparing
from tests.app.dashboard.test_addresses import opened

SLOW = {
    "overview": ("status", "goodput", "effective_throughput", "actions"),
    "fleet_map": ("fleet_map",),
    "survival": ("survival", "scorecard"),
    "firmware": ("rollouts", "compare"),
}


@pytest.fixture
def worked(monkeypatch):
    """The key of each analysis that is worked out."""
    keys, stored = [], builds._stored
    st.cache_resource.clear()
    monkeypatch.setattr(
        builds, "_stored", lambda key, work: stored(key, lambda: keys.append(key) or work())
    )
    return keys


def test_each_slow_analysis_is_worked_out_once_and_ahead(demo, worked):
    def counts():
        return [sum(f"'{name}'" in key for key in worked) for of in SLOW.values() for name in of]

    preparing.prepare(demo)
    ahead = counts()
    assert 0 not in ahead
    assert len(worked) == len(set(worked))
    with builds.open_cached(demo) as warehouse:
        for page in SLOW:
            opened(warehouse, page, {})
    assert counts() == ahead
