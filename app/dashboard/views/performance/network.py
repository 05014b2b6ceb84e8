"""Which links of the backend network flap, and does it cost jobs?"""

import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance.network import network
from fleetgauge.app.charts.throughput import coincidence_chart
from fleetgauge.app.dashboard.tables import show_table
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.wording import network as wording
from fleetgauge.warehouse import Warehouse


def show(warehouse: Warehouse, scope: Scope) -> None:
    report = network(warehouse, scope)
    if report.total is None:
        st.info(plain(wording.answer(report)))
        return
    st.markdown(f"**{plain(wording.answer(report))}**")
    for sentence in filter(None, [wording.stops(report.total), *wording.caveats(report)]):
        st.caption(plain(sentence))
    st.subheader("By tier", anchor=False)
    if report.total.judged:
        st.altair_chart(coincidence_chart(report.by_tier))
        st.caption(wording.MEANING)
    show_table(*wording.table(report.by_tier, "tier"), "flaps by tier")
    st.subheader("By building", anchor=False)
    show_table(*wording.table(report.by_building, "building"), "flaps by building")
    both = wording.table(report.by_tier_and_building, "tier", "building")
    show_table(*both, "flaps by tier and building")
    if report.worst_links:
        st.subheader("The links that flap most", anchor=False)
        show_table(wording.LINK_HEADER, wording.link_rows(report), "links that flap most")
