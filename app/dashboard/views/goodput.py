"""Where did the GPU-hours go?"""

import streamlit as st

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from fleetgauge.analytics.training.ledger import largest_runs
from fleetgauge.app.dashboard import address
from fleetgauge.app.dashboard.notices import JOB_EXPORTS, begin, show_empty
from fleetgauge.app.document import as_streamlit
from fleetgauge.app.document.blocks import Paragraph
from fleetgauge.app.topics.goodput import ledger as topic
from fleetgauge.warehouse import Warehouse

_MOST_DAYS_SHOWN_DAILY = 62
_MOST_RUNS = 500


def show(warehouse: Warehouse, scope: Scope) -> None:
    begin("Goodput", warehouse, scope)
    if not warehouse.rows("select 1 from dim_runs limit 1"):
        needs = "job records that hold GPUs to estimate it, and training logs to measure it"
        show_empty(
            "There is no goodput yet.", needs, JOB_EXPORTS[0], "fleetgauge ingest slurm-*.out"
        )
        return
    run = address.read("run")
    if run and not warehouse.rows("from dim_runs where run_id = ?", [run]):
        raise address.AddressError("run", "no run has that id")
    runs = largest_runs(warehouse, scope, _MOST_RUNS)
    st.selectbox(
        "Run",
        runs if run is None or run in runs else [run, *runs],
        index=None,
        placeholder="All runs",
        help=f"The {_MOST_RUNS} largest. `fleetgauge goodput RUN` shows any other.",
        **address.bound("run", run),
    )
    ledger = analytics.goodput_ledger(warehouse, scope, run)
    blocks = topic.blocks(ledger, warehouse.workspace.settings().metrics)
    blocks += topic.loss_blocks(ledger)
    if total := ledger.total:
        if not ledger.lost_by_class:
            blocks.append(Paragraph("No time is charged to an interruption.", "note"))
        days = (total.observed_to - total.observed_from).days
        grain = "day" if days <= _MOST_DAYS_SHOWN_DAILY else "week"
        blocks.append(topic.trend(grain, analytics.goodput_by(warehouse, grain, scope, run)))
    if pick := as_streamlit.show(blocks):
        address.go("interruptions", {"class": pick["name"], "order": "costliest first"})
    if total and run is None:
        st.subheader("Against the targets", anchor=False)
        by = address.choose_section(("Workload", "Team", "User", "Cluster", "Run"), "By", "by")
        groups = analytics.goodput_by(warehouse, by, scope)
        as_streamlit.show([topic.groups_table(by, groups, is_wide=True)])
    as_streamlit.show(topic.waste_tables(ledger))
