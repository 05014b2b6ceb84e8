"""Should this rollout go on?"""

import streamlit as st

from fleetgauge.analytics import Scope, firmware
from fleetgauge.analytics.firmware.boundary import PLANNED_DAYS
from fleetgauge.app.dashboard import address
from fleetgauge.app.dashboard.notices import begin, by_cluster, show_empty
from fleetgauge.app.document import as_streamlit
from fleetgauge.app.document.as_streamlit import labelled
from fleetgauge.app.topics.firmware import compare, rollouts
from fleetgauge.warehouse import Warehouse

_USUAL_PERCENT = 10


def show(warehouse: Warehouse, scope: Scope) -> None:
    begin("Firmware", warehouse, scope)
    scope = by_cluster(warehouse, scope, "firmware comparisons")
    if subjects := firmware.subjects(warehouse, scope.cluster):
        left, middle, right = st.columns([2, 1, 1])
        named = {compare.subject_name(each): each for each in subjects}
        # Another cluster may not have had the rollout that was chosen.
        name = next((name for name in named if name == address.read("rollout")), next(iter(named)))
        left.selectbox("Rollout", named, **address.bound("rollout", name))
        margin_label = labelled("--margin", "Tolerable rise in incidents (%)")
        percent = middle.number_input(margin_label, 0, 400, _USUAL_PERCENT)
        days = right.number_input(labelled("--days", "Planned days"), 3, 3650, PLANNED_DAYS)
        found = _compare(warehouse, named[name], scope, percent / 100, days)
        as_streamlit.show(compare.blocks(found))
    else:
        needs = "a firmware or changes table to compare rollouts"
        show_empty("No upgrade is on record.", needs, "fleetgauge ingest firmware.csv")
    if versions := firmware.rollouts(warehouse, scope):
        as_streamlit.show(rollouts.blocks(versions))


def prepare(warehouse: Warehouse, scope: Scope) -> None:
    firmware.rollouts(warehouse, scope)
    if subjects := firmware.subjects(warehouse, scope.cluster):
        _compare(warehouse, subjects[0], scope, _USUAL_PERCENT / 100, PLANNED_DAYS)


def _compare(
    warehouse: Warehouse, subject: firmware.Subject, scope: Scope, margin: float, days: int
) -> firmware.Comparison:
    return firmware.compare(warehouse, subject, scope, margin=margin, planned_days=days)
