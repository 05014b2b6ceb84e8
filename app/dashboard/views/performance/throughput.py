"""How fast does training go, and what changes that?"""

import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance.throughput import RunComparison, throughput
from fleetgauge.analytics.performance.throughput.paces import GROUPINGS
from fleetgauge.app.charts.throughput import changes_chart
from fleetgauge.app.dashboard.tables import show_table
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.wording import effective, throughput_tables
from fleetgauge.app.wording import throughput as wording
from fleetgauge.warehouse import Warehouse


def show(warehouse: Warehouse, scope: Scope) -> None:
    report = throughput(warehouse, scope)
    if not report.runs:
        st.info(plain(wording.NOTHING))
        return
    st.markdown(f"**{plain(wording.answer(report))}**")
    st.caption(f"Effective throughput: {effective.MEANING}")
    for sentence in wording.caveats(report):
        st.caption(plain(sentence))
    for each in report.comparisons:
        _comparison(each)
    st.subheader("At the median step", anchor=False)
    by = st.radio("By", GROUPINGS, index=1, horizontal=True, format_func=str.capitalize)
    table = throughput_tables.pace_table(report, by)
    show_table(table.header, table.rows, f"throughput by {by}")
    for position, table in enumerate(throughput_tables.effect_tables(report)):
        st.subheader(table.title, anchor=False)
        if not table.rows:
            st.info(plain(table.note))
        elif position == 0:
            st.altair_chart(changes_chart(report.version_changes))
        show_table(table.header, table.rows, table.title)


def _comparison(found: RunComparison) -> None:
    table = throughput_tables.comparison_table(found)
    st.subheader(table.title, anchor=False)
    st.markdown(plain(" ".join([wording.comparison(found), *wording.likeness(found)])))
    show_table(table.header, table.rows, table.title)
