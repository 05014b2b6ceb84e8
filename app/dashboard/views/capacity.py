"""How much of the fleet does work, and what would another layout change?"""

from functools import partial

import streamlit as st

from fleetgauge.analytics import Scope, occupancy
from fleetgauge.analytics.capacity.geometry import geometry
from fleetgauge.analytics.capacity.occupancy import occupancy_by_day
from fleetgauge.analytics.replay import Choices, replay
from fleetgauge.app.dashboard import address
from fleetgauge.app.dashboard.notices import JOB_EXPORTS, begin, by_cluster, show_empty
from fleetgauge.app.document import as_streamlit
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.topics.capacity import geometry as geometry_topic
from fleetgauge.app.topics.capacity import occupancy as occupancy_topic
from fleetgauge.app.topics.capacity import replay as replay_topic
from fleetgauge.warehouse import Warehouse

# In the order of the fields of Choices.
_REPLAY_FIELDS = (
    ("--domain-gpus", "GPUs in a domain", (32, 36, 64, 72, 144, 576), "Own"),
    ("--segment-nodes", "Nodes in a segment", (2, 4, 8, 9, 16, 18), None),
    ("--spare-nodes", "Spare nodes a block", (0, 1, 2, 4), None),
    ("--spare-blocks", "Spare blocks", (0, 1, 2, 4, 8), None),
)


def show(warehouse: Warehouse, scope: Scope) -> None:
    begin("Capacity", warehouse, scope)
    if not warehouse.rows("from dim_clusters"):
        show_empty(
            "No capacity is on record.",
            "an inventory and job records",
            JOB_EXPORTS[0],
            "fleetgauge ingest inventory.csv sacct.psv",
        )
        return
    # Only the chosen question is worked out, as the other two take seconds on a large fleet.
    questions = {"Occupancy": _occupancy, "Geometry": _geometry, "Replay": _replay}
    chosen = address.choose_section(list(questions), "Question")
    questions[chosen](warehouse, by_cluster(warehouse, scope, "capacity"))


def _occupancy(warehouse: Warehouse, scope: Scope) -> None:
    report = occupancy(warehouse, scope)
    as_streamlit.show(occupancy_topic.blocks(report, partial(occupancy_by_day, warehouse)))


def _geometry(warehouse: Warehouse, scope: Scope) -> None:
    with st.spinner("Replaying the outages"):
        report = geometry(warehouse, scope)
    as_streamlit.show(geometry_topic.blocks(report))


def _replay(warehouse: Warehouse, scope: Scope) -> None:
    with st.form("replay"):
        places = st.columns(len(_REPLAY_FIELDS))
        chosen = [
            place.multiselect(as_streamlit.labelled(option, label), sizes, placeholder=default)
            for place, (option, label, sizes, default) in zip(places, _REPLAY_FIELDS, strict=True)
        ]
        if not st.form_submit_button("Replay the jobs and outages"):
            return
    bar = st.empty()

    def progress(step: str, done: int = 0, total: int | None = None) -> None:
        bar.progress(done / (total or 1), plain(step))

    report = replay(warehouse, scope, Choices(*chosen), progress)
    bar.empty()
    as_streamlit.show(replay_topic.blocks(report))
