"""Effective throughput, under the Overview's headline figures."""

import streamlit as st

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from fleetgauge.app.dashboard.builds import remembered
from fleetgauge.app.dashboard.text import plain
from fleetgauge.app.wording import effective
from fleetgauge.warehouse import Warehouse


def show_effective_throughput(warehouse: Warehouse, scope: Scope) -> None:
    found = effective.summary(remembered(analytics.effective_throughput, warehouse, scope))
    st.markdown(f"**Effective throughput:** {plain(found)}.", help=effective.MEANING)
