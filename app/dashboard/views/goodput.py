"""Where did the GPU-hours go?"""

import pandas as pd
import streamlit as st

from fleetgauge import analytics
from fleetgauge.analytics import Goodput, Ledger, Scope
from fleetgauge.app import wording
from fleetgauge.app.charts.goodput import buckets_chart, goodput_chart, losses_chart
from fleetgauge.app.dashboard import address
from fleetgauge.app.dashboard.clicks import clicked_mark
from fleetgauge.app.dashboard.notices import JOB_EXPORTS, begin, show_empty, show_notes
from fleetgauge.app.dashboard.tables import show_frame, show_table
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.wording import goodput as goodput_wording
from fleetgauge.app.wording.goodput import amount
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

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
    runs = _largest_runs(warehouse, scope)
    st.selectbox(
        "Run",
        runs if run is None or run in runs else [run, *runs],
        index=None,
        placeholder="All runs",
        help=f"The {_MOST_RUNS} largest. `fleetgauge goodput RUN` shows any other.",
        **address.bound("run", run),
    )
    ledger = analytics.goodput_ledger(warehouse, scope, run)
    show_notes(ledger.notes)
    if total := ledger.total:
        _headline(warehouse, ledger, total)
        buckets, losses = st.columns(2, gap="large")
        with buckets:
            _buckets(total)
        with losses:
            _losses(warehouse, ledger)
        _trend(warehouse, scope, total, run)
        if run is None:
            _groups(warehouse, scope)
            _costliest_runs(ledger)
    _idle(ledger)
    for each in ledger.outside:
        st.caption(f"Outside goodput: {goodput_wording.outside(each)}.")


@cached_per_build
def _largest_runs(warehouse: Warehouse, scope: Scope) -> list[str]:
    """By their GPUs and length, so that only a platform calls for summing every run's ledger."""
    runs, parameters = scope.call("goodput", dimension="run")
    of_platform = f"run_id in (select name from {runs})" if scope.platform else "true"
    rows = warehouse.rows(
        f"select run_id from dim_runs where is_training and {of_platform} "
        "and coalesce(cluster = ?, true) "
        "and coalesce(ended_at > ?::date, true) and coalesce(started_at < ?::date, true) "
        f"order by gpus * epoch(ended_at - started_at) desc, run_id limit {_MOST_RUNS}",
        [*(parameters if scope.platform else ()), scope.cluster, scope.from_day, scope.to_day],
    )
    return [row["run_id"] for row in rows]


def _headline(warehouse: Warehouse, ledger: Ledger, total: Goodput) -> None:
    st.markdown(f"**{plain(goodput_wording.answer(total).replace('_', ' '))}**")
    st.caption(
        f"{goodput_wording.extent(total)} · GPU-hours: {amount(total.total_gpu_hours)} · "
        f"Target: {goodput_wording.verdict(total)}"
    )
    if total.method != "measured":
        st.caption(goodput_wording.assumptions(warehouse.workspace.settings().metrics, ledger))


def _buckets(total: Goodput) -> None:
    st.subheader("Where the rest went", anchor=False)
    if total.goodput < 1:
        st.altair_chart(buckets_chart(total))
    st.caption("These and goodput sum to the runs' wall clock, weighted by GPUs.")


def _losses(warehouse: Warehouse, ledger: Ledger) -> None:
    st.subheader("What interruptions cost", anchor=False)
    if not ledger.lost_by_class:
        st.caption("No time is charged to an interruption.")
        return
    owners = {r["failure_class"]: r["owner"] for r in warehouse.rows("from dim_failure_classes")}
    if mark := clicked_mark(losses_chart(ledger.lost_by_class, owners), "losses"):
        address.go("interruptions", {"class": mark["name"], "order": "costliest first"})
    by_owner = "; ".join(
        f"{loss.name} {amount(loss.gpu_hours_lost)}"
        + ("" if loss.cost is None else f" (cost {amount(loss.cost)})")
        for loss in ledger.lost_by_owner
    )
    st.caption(plain(f"GPU-hours by owner: {by_owner}. Click a class for all its interruptions."))


def _trend(warehouse: Warehouse, scope: Scope, total: Goodput, run: str | None) -> None:
    days = (total.observed_to - total.observed_from).days
    grain = "day" if days <= _MOST_DAYS_SHOWN_DAILY else "week"
    st.subheader(f"Goodput by {grain}", anchor=False)
    st.altair_chart(goodput_chart(analytics.goodput_by(warehouse, grain, scope, run)))
    st.caption(
        "The band is the range that the records allow. The target is that of the runs that have "
        "one, weighted by their GPU-hours."
    )


def _groups(warehouse: Warehouse, scope: Scope) -> None:
    st.subheader("Against the targets", anchor=False)
    dimension = address.choose_section(("Workload", "Team", "User", "Cluster", "Run"), "By", "by")
    frame = pd.DataFrame(
        {
            dimension: group.name or f"({wording.UNKNOWN})",
            "Runs": group.runs,
            "GPU-hours": group.total_gpu_hours,
            "Goodput": group.goodput,
            "At least": group.goodput_low,
            "At most": group.goodput_high,
            "Method": goodput_wording.method(group),
            "Target": goodput_wording.verdict(group),
        }
        for group in analytics.goodput_by(warehouse, dimension, scope)
    )
    formats = {
        "Runs": "%,d",
        "GPU-hours": "%,.0f",
    }
    formats |= dict.fromkeys(("Goodput", "At least", "At most"), "percent")
    show_frame(frame, f"goodput by {dimension}", formats=formats)


def _costliest_runs(ledger: Ledger) -> None:
    if ledger.costliest_runs:
        st.subheader("The runs that lost the most", anchor=False)
        show_table(*goodput_wording.lost_runs(ledger.costliest_runs), "costliest runs")


def _idle(ledger: Ledger) -> None:
    if tables := goodput_wording.idle_tables(ledger):
        st.subheader("GPUs that were held and not used", anchor=False)
        for header, rows in tables:
            show_table(header, rows, header[0])
