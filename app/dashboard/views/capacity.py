"""How much of the fleet does work, and what would another layout change?"""

import streamlit as st

from fleetgauge import analytics
from fleetgauge.analytics import Occupancy, Scope
from fleetgauge.analytics.capacity.geometry import geometry
from fleetgauge.analytics.capacity.occupancy import occupancy_by_day
from fleetgauge.analytics.replay import Choices, replay
from fleetgauge.app import wording
from fleetgauge.app.charts.capacity import occupancy_chart
from fleetgauge.app.dashboard import address
from fleetgauge.app.dashboard.notices import (
    JOB_EXPORTS,
    begin,
    by_cluster,
    show_answer,
    show_empty,
    show_notes,
)
from fleetgauge.app.dashboard.tables import show_table
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.wording import capacity as capacity_wording
from fleetgauge.warehouse import Warehouse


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
    report = analytics.occupancy(warehouse, scope)
    show_notes(report.notes)
    for figures in report.clusters:
        show_answer(capacity_wording.occupancy_answer(figures))
        st.caption(wording.window(figures))
        _headline(figures)
        if figures.occupancy is not None:
            days = occupancy_by_day(warehouse, figures)
            st.altair_chart(occupancy_chart(days, figures.target_occupancy))
        if figures.spread:
            show_table(*capacity_wording.spread_table(figures), "job spread")
            st.caption(
                "Attempts on several nodes, by the fewest blocks that would hold them. Scattered "
                "ones took more."
            )


def _headline(figures: Occupancy) -> None:
    occupancy, idle, stranded = (c.container(border=True, height="stretch") for c in st.columns(3))
    occupancy.metric(
        "Occupancy",
        wording.percent(figures.occupancy),
        help="Allocated ÷ in-service GPU-hours, with standby GPUs left out of both.",
    )
    occupancy.caption(f"By day: {capacity_wording.days_on_target(figures)}")
    idle.metric("Idle GPU-hours", wording.whole(figures.idle_gpu_hours))
    idle.caption(
        f"In service {wording.whole(figures.in_service_gpu_hours)}, allocated "
        f"{wording.whole(figures.allocated_gpu_hours)}, standby "
        f"{wording.whole(figures.standby_gpu_hours)}"
    )
    stranded.metric(
        "Stranded",
        wording.percent(figures.stranded_share),
        help="Healthy and idle, but left over once a domain's idle GPUs are cut into whole slices.",
    )
    stranded.caption(capacity_wording.stranded(figures))


def _geometry(warehouse: Warehouse, scope: Scope) -> None:
    with st.spinner("Replaying the outages"):
        report = geometry(warehouse, scope)
    show_notes(report.notes)
    for pool in report.pools:
        show_answer(capacity_wording.geometry_answer(pool))
        st.caption(f"{capacity_wording.fleet(pool)}, {wording.window(pool)}")
        show_table(*capacity_wording.geometry_table(pool), "geometry")
        st.caption(capacity_wording.geometry_caption(pool))


def _replay(warehouse: Warehouse, scope: Scope) -> None:
    with st.form("replay"):
        domains, segments, nodes, blocks = st.columns(4)
        chosen = (
            domains.multiselect("GPUs in a domain", (32, 36, 64, 72, 144, 576), placeholder="Own"),
            segments.multiselect("Nodes in a segment", (2, 4, 8, 9, 16, 18)),
            nodes.multiselect("Spare nodes a block", (0, 1, 2, 4)),
            blocks.multiselect("Spare blocks", (0, 1, 2, 4, 8)),
        )
        if not st.form_submit_button("Replay the jobs and outages"):
            return
    bar = st.empty()

    def progress(step: str, done: int = 0, total: int | None = None) -> None:
        bar.progress(done / (total or 1), plain(step))

    report = replay(warehouse, scope, Choices(*chosen), progress)
    bar.empty()
    show_notes(report.notes)
    for pool in report.pools:
        show_answer(capacity_wording.replay_answer(pool))
        st.caption(f"{wording.counted(pool.jobs, 'attempt')} on {capacity_wording.fleet(pool)}")
        show_table(*capacity_wording.replay_table(pool), "replay")
        st.caption(capacity_wording.REPLAY_CAPTION)
