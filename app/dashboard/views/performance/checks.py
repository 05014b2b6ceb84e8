"""What do tests say is slow, what is due, and what gets past them?"""

import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance.checks import checks
from fleetgauge.analytics.performance.checks.benchmarks import speed_ratios
from fleetgauge.app.charts.checks import speed_chart
from fleetgauge.app.dashboard.tables import show_table
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.wording import check_tables
from fleetgauge.app.wording import checks as check_wording
from fleetgauge.warehouse import Warehouse

MOST_ROWS = 1_000


def show(warehouse: Warehouse, scope: Scope) -> None:
    found = checks(warehouse, scope, MOST_ROWS)
    if check_wording.is_empty(found):
        st.info(check_wording.NOTHING)
        return
    st.markdown(f"**{plain(check_wording.answer(found))}**")
    st.caption("The period limits the runs and escapes. The rest is as of the newest records.")
    for sentence in check_wording.caveats(found):
        st.warning(plain(sentence))
    if counts := speed_ratios(warehouse, scope):
        st.altair_chart(speed_chart(counts))
    for table in check_tables.tables(found, MOST_ROWS):
        st.subheader(table.title, anchor=False)
        show_table(table.header, table.rows, table.title)
        if table.is_cut:
            st.caption("These are the first; `fleetgauge performance checks --all` lists all.")
        if table.note:
            st.caption(plain(table.note))
