"""Which nodes hold jobs back, and which jobs ran slow?"""

import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance.job_pace import job_pace
from fleetgauge.analytics.performance.stragglers import stragglers
from fleetgauge.app.dashboard.tables import MOST_ROWS_SHOWN, show_table
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.wording import straggler as straggler_wording
from fleetgauge.warehouse import Warehouse


def show(warehouse: Warehouse, scope: Scope) -> None:
    found, pace = (
        stragglers(warehouse, scope),
        job_pace(warehouse, scope, MOST_ROWS_SHOWN),
    )
    st.markdown(f"**{plain(straggler_wording.answer(found, pace))}**")
    for sentence in straggler_wording.caveats(found, pace):
        st.warning(plain(sentence))
    if found:
        st.caption("Spells that touch the period, each whole. Hardware has the actions for them.")
    show_table(straggler_wording.HEADER, straggler_wording.rows(found), "stragglers")
    for each in found:
        if each.is_open and not each.node:
            st.caption(plain(straggler_wording.inseparable(each)))
            if each.next_tests:
                st.code("\n".join(each.next_tests), language="bash")
    if pace.compared:
        st.markdown(f"**{plain(straggler_wording.jobs_answer(pace))}**")
    if len(pace.slow_jobs) == MOST_ROWS_SHOWN:
        st.caption(f"The costliest {MOST_ROWS_SHOWN:,}. The table mart_job_pace has them all.")
    jobs = straggler_wording.job_rows(pace.slow_jobs)
    show_table(straggler_wording.JOB_HEADER, jobs, "slow jobs")
