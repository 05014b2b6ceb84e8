"""Effective throughput, under the Overview's headline figures."""

import streamlit as st

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.wording import effective
from fleetgauge.warehouse import Warehouse


def show_effective_throughput(warehouse: Warehouse, scope: Scope) -> None:
    found = effective.summary(analytics.effective_throughput(warehouse, scope))
    st.markdown(f"**Effective throughput:** {plain(found)}.", help=effective.MEANING)
