"""Where did the GPU-hours go?"""

import streamlit as st

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from fleetgauge.app.dashboard import address
from fleetgauge.app.dashboard.notices import JOB_EXPORTS, begin, show_empty
from fleetgauge.app.document import as_streamlit
from fleetgauge.app.topics.goodput import ledger as topic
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
    blocks = topic.blocks(ledger, warehouse.workspace.settings().metrics)
    blocks += topic.loss_blocks(ledger)
    if total := ledger.total:
        days = (total.observed_to - total.observed_from).days
        grain = "day" if days <= _MOST_DAYS_SHOWN_DAILY else "week"
        blocks.append(topic.trend(grain, analytics.goodput_by(warehouse, grain, scope, run)))
    if pick := as_streamlit.show(blocks):
        address.go("interruptions", {"class": pick["name"], "order": "costliest first"})
    if total and run is None:
        st.subheader("Against the targets", anchor=False)
        by = address.choose_section(("Workload", "Team", "User", "Cluster", "Run"), "By", "by")
        as_streamlit.show([topic.groups_table(by, analytics.goodput_by(warehouse, by, scope))])
    as_streamlit.show(topic.waste_tables(ledger))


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
