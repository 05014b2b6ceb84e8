"""Should this rollout go on?"""

import streamlit as st

from fleetgauge.analytics import Scope, firmware
from fleetgauge.analytics.firmware.boundary import PLANNED_DAYS
from fleetgauge.app import wording
from fleetgauge.app.charts.firmware import looks_chart
from fleetgauge.app.dashboard import address
from fleetgauge.app.dashboard.notices import by_cluster, show_empty, show_notes
from fleetgauge.app.dashboard.tables import show_table
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.wording import firmware as firmware_wording
from fleetgauge.warehouse import Warehouse

_USUAL_PERCENT = 10


def show(warehouse: Warehouse, scope: Scope) -> None:
    st.title("Firmware", anchor=False)
    scope = by_cluster(warehouse, scope, "firmware comparisons")
    subjects = firmware.subjects(warehouse, scope.cluster)
    rollouts = firmware.rollouts(warehouse, scope)
    if subjects:
        left, middle, right = st.columns([2, 1, 1])
        named = {firmware_wording.subject(each): each for each in subjects}
        # Another cluster may not have had the rollout that was chosen.
        name = next((name for name in named if name == address.read("rollout")), next(iter(named)))
        left.selectbox("Rollout", named, **address.bound("rollout", name))
        percent = middle.number_input("Tolerable rise in incidents (%)", 0, 400, _USUAL_PERCENT)
        days = right.number_input("Planned days", 3, 3650, PLANNED_DAYS)
        _comparison(_compare(warehouse, named[name], scope, percent / 100, days))
    else:
        needs = "a firmware or changes table to compare rollouts"
        show_empty("No upgrade is on record.", needs, "fleetgauge ingest firmware.csv")
    if rollouts:
        st.subheader("Coverage and upgrade times", anchor=False)
        rows = [firmware_wording.rollout_row(each) for each in rollouts]
        show_table(firmware_wording.ROLLOUT_HEADER, rows, "rollouts")
        st.caption("A pod's time runs from its first upgrade's start to its last one's end.")


def prepare(warehouse: Warehouse, scope: Scope) -> None:
    firmware.rollouts(warehouse, scope)
    if subjects := firmware.subjects(warehouse, scope.cluster):
        _compare(warehouse, subjects[0], scope, _USUAL_PERCENT / 100, PLANNED_DAYS)


def _compare(
    warehouse: Warehouse, subject: firmware.Subject, scope: Scope, margin: float, days: int
) -> firmware.Comparison:
    return firmware.compare(warehouse, subject, scope, margin=margin, planned_days=days)


def _comparison(found: firmware.Comparison) -> None:
    if found.simulated:
        st.info(wording.SIMULATED)
    banners = {"proceed": st.success, "hold": st.warning, "roll_back": st.error}
    banners.get(found.action, st.info)(f"**{plain(firmware_wording.answer(found))}**")
    for remark in firmware_wording.remarks(found):
        st.warning(plain(remark))
    show_notes(found.notes)
    facts = firmware_wording.facts(found)[1:]
    st.markdown("\n".join(f"- **{name}:** {plain(value)}" for name, value in facts))
    if found.looks:
        st.subheader("Rate ratio, day by day", anchor=False)
        st.altair_chart(looks_chart(found.looks, found.margin))
        st.caption(
            "The candidate's incident rate over the baseline's, from all the days so far. Lower is "
            "better. The 95% band holds however often you look."
        )
    if found.by_class:
        st.subheader("By class", anchor=False)
        rows = [(name, *firmware_wording.ratio_row(r)) for name, r in found.by_class.items()]
        columns = ("Class", *firmware_wording.RATIO_HEADER)
        show_table(columns, rows, "rollout by class")
        st.caption("Incidents on each side. The intervals hold for all classes at once.")
    if found.precursors:
        st.subheader("Early signs", anchor=False)
        rows = firmware_wording.precursor_rows(found)
        show_table(firmware_wording.PRECURSOR_HEADER, rows, "early signs")
        st.caption("Errors that often come before faults. They warn, and decide nothing.")
