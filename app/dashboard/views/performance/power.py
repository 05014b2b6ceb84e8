"""What do power and heat cost, and how hard does the load swing?"""

import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance.power import power_and_cooling
from fleetgauge.app.charts.power import cooling_chart
from fleetgauge.app.dashboard.notices import show_answer
from fleetgauge.app.dashboard.tables import show_table
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.wording.facility import sections
from fleetgauge.warehouse import Warehouse


def show(warehouse: Warehouse, scope: Scope) -> None:
    found = power_and_cooling(warehouse, scope)
    for section in sections(found):
        st.subheader(section.title, anchor=False)
        show_answer(section.answer)
        for sentence in section.warnings:
            st.warning(plain(sentence))
        for table in section.tables:
            show_table(table.header, table.rows, table.title)
        for sentence in section.notes:
            st.caption(plain(sentence))
    if len(rates := [*found.cooling.by_cooling, *found.cooling.within_platform]) > 1:
        st.altair_chart(cooling_chart(rates))
