"""How many spares do we need?"""

import io
from dataclasses import asdict
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.app import wording
from fleetgauge.app.dashboard.notices import by_cluster, on_all_platforms, show_empty
from fleetgauge.app.dashboard.tables import show_table
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.wording import firmware as firmware_wording
from fleetgauge.app.wording import spares as spares_wording
from fleetgauge.warehouse import FleetgaugeError, Warehouse, Workspace
from fleetgauge.warehouse.files.spreadsheet_text import write_csv
from fleetgauge.warehouse.workspace.catalogues import load_platforms

# Every page is imported for the menu, so the planner, which loads scipy, waits until it is shown.
if TYPE_CHECKING:
    from fleetgauge.analytics.spares import Assumptions, Demand, FaultModel, Plan, Rollout

_RACKS, _FLEET = "Racks to provision", "Spare nodes for this fleet"
_TARGETS = (0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999)


def show(warehouse: Warehouse, scope: Scope) -> None:
    _planner(warehouse.workspace, warehouse, scope)


def show_without_data(workspace: Workspace) -> None:
    """The planner on its defaults, for a workspace that is missing or has never been built."""
    _planner(workspace, None, Scope())


def _planner(workspace: Workspace, warehouse: Warehouse | None, scope: Scope) -> None:
    from fleetgauge.analytics import spares

    st.title("Spares", anchor=False)
    has_fleet = warehouse and warehouse.rows("from dim_nodes where gpus > 0 limit 1")
    if not has_fleet:
        needs = "an inventory, and node events or a faults table, to plan on your own failures"
        show_empty("No fleet is on record.", needs)
    question = st.radio("Plan", (_RACKS, _FLEET), horizontal=True) if has_fleet else _RACKS
    target = st.select_slider(
        "Cover: the share of time with enough spares", _TARGETS, 0.99, spares_wording.goal
    )
    if question == _FLEET and warehouse:
        stated, ratio = _assumptions()
        scope = by_cluster(warehouse, scope, "the plan for this fleet")
        fleet = spares.fleet_model(warehouse, scope)
        rollout = _rollout(warehouse, scope, fleet.model)
        plan = spares.plan_fleet(
            fleet.nodes,
            fleet.gpus,
            fleet.model.assuming(stated),
            target=target,
            changes=spares.Changes.of(workspace.settings(), ratio, (), rollout),
            economics=spares.Economics.of(workspace.settings()),
        )
        _result(plan, spares_wording.fleet_answer(plan), [], plan.spare_nodes, "node")
        return
    demand, share, other_slice = _demand(workspace, scope.platform)
    stated, ratio = _assumptions()
    if scope.platform and scope.platform.lower() != demand.platform.platform:
        on_all_platforms(scope, f"this plan, which is for {demand.platform.platform}")
    scope = scope.on_all_platforms()
    if warehouse:
        fitted = spares.platform_model(warehouse, demand.platform, scope)
    else:
        fitted = spares.platform_model(None, demand.platform)
    model = fitted.assuming(stated)
    rollout = _rollout(warehouse, scope, model)
    racks = spares.plan_racks(
        demand,
        model,
        target=target if share is None else None,
        spare_rack_share=share,
        changes=spares.Changes.of(
            workspace.settings(), ratio, [other_slice] if other_slice else [], rollout
        ),
        economics=spares.Economics.of(workspace.settings()),
    )
    answer = spares_wording.rack_answer(racks, by_share=share is not None)
    _result(racks, answer, spares_wording.rack_facts(racks), racks.spare_racks, "rack")
    if st.toggle("Plan an order"):
        _order(warehouse, scope, demand, model, target)


def _demand(workspace: Workspace, wanted: str | None) -> tuple["Demand", float | None, int | None]:
    from fleetgauge.analytics import spares
    from fleetgauge.analytics.spares.evidence import DEFAULT_PLATFORM
    from fleetgauge.analytics.spares.limits import MOST_GPUS, MOST_JOBS

    platforms = load_platforms(workspace.catalogues_folder)
    first, second, third, fourth = st.columns(4)
    usual = wanted.lower() if wanted and wanted.lower() in platforms else DEFAULT_PLATFORM
    name = first.selectbox("Platform to buy", platforms, list(platforms).index(usual))
    platform = platforms[name]
    gpus = second.number_input("Active GPUs", 1, MOST_GPUS, 32_768, 1024)
    jobs = min(gpus, third.number_input("Concurrent jobs, of equal size", 1, MOST_JOBS, 1))
    building = fourth.number_input("GPUs per building", 1, MOST_GPUS, None, placeholder="No limit")
    sizes = range(platform.tray_gpus, platform.domain_gpus + 1, platform.tray_gpus)
    size = first.selectbox("Slice (GPUs)", sizes, sizes.index(platform.slice_gpus))
    other = second.selectbox("What if the slice were", sizes, None, placeholder="No other")
    percent = third.number_input("Spare racks (%)", 0.0, 100.0, None, placeholder="As cover needs")
    job_gpus = [gpus // jobs + (job < gpus % jobs) for job in range(jobs)]
    demand = spares.Demand(job_gpus, spares.with_slice(platform, size), building)
    return demand, None if percent is None else round(percent / 100, 10), other


def _assumptions() -> tuple["Assumptions", float | None]:
    from fleetgauge.analytics.spares import Assumptions

    first, second, third, fourth = st.expander("Assume other figures").columns(4)
    mtbi = first.number_input("MTBI (GPU-hours)", 1, value=None)
    repair = second.number_input("Mean repair (hours)", 0.01, value=None)
    domains = third.number_input("Faults per domain and year", 0.0, value=None)
    ratio = fourth.number_input("What if a firmware multiplied faults by", 0.01, value=None)
    return Assumptions(mtbi, repair, domains), ratio


def _rollout(warehouse: Warehouse | None, scope: Scope, model: "FaultModel") -> "Rollout | None":
    from fleetgauge.analytics import firmware, spares

    known = firmware.subjects(warehouse, scope.cluster) if warehouse else []
    upgrades = {firmware_wording.subject(s): s for s in known if not s.is_change}
    if not upgrades:
        return None
    if (name := st.selectbox("What if this were rolled out", upgrades, None)) is None:
        return None
    try:
        return spares.measure_rollout(warehouse, upgrades[name], model, scope)
    except FleetgaugeError as error:
        st.warning(plain(str(error)))
        return None


def _result(
    plan: "Plan", answer: str, facts: spares_wording.Facts, planned: int, unit: str
) -> None:
    from fleetgauge.app.charts.spares import FIGURES, curve_chart

    if plan.basis.simulated:
        st.info(wording.SIMULATED)
    st.subheader(answer, anchor=False)
    facts = [*facts, *spares_wording.comparisons(plan, unit)]
    basis = spares_wording.basis_facts(plan.basis)
    for column, shown in zip(st.columns(2), (facts, basis), strict=True):
        column.markdown(_lines(shown))
    if plan.notes:
        st.warning("\n\n".join(map(plain, plan.notes)))
    for column, figure in zip(st.columns(len(FIGURES)), FIGURES, strict=True):
        column.altair_chart(curve_chart(plan, figure, planned, unit))
    st.caption(
        f"A job waits while it lacks GPUs, and has {plan.economics.running_goodput:.0%} goodput "
        f"otherwise. Cost: {spares_wording.cost_unit(plan)}."
    )
    show_table(*spares_wording.what_if_table(plan, unit), "spares what if")
    st.download_button(
        "Download the curve (CSV)",
        curve_csv(plan, planned, unit),
        "spares.csv",
        "text/csv",
        on_click="ignore",
    )


def _lines(facts: spares_wording.Facts) -> str:
    return "  \n".join(f"**{plain(name)}**: {plain(text)}" for name, text in facts)


def curve_csv(plan: "Plan", planned: int, unit: str) -> str:
    stream = io.StringIO()
    header = (f"spare_{unit}s", "cover", "goodput", "cost", "is_cheapest", "is_plan")
    rest = (plan.basis.source, plan.basis.simulated)
    rows = ((*asdict(point).values(), point.spares == planned, *rest) for point in plan.curve)
    write_csv(stream, (*header, "source", "simulated"), rows)
    return stream.getvalue()


def _order(
    warehouse: Warehouse | None, scope: Scope, demand: "Demand", model: "FaultModel", target: float
) -> None:
    from fleetgauge.analytics import spares

    first, second, third, fourth = st.columns(4)
    outlook = spares.Outlook(
        datetime.now(UTC).date(),
        first.number_input("Horizon (days)", 1, value=365),
        second.number_input("Lead time (days)", 0, value=90),
        third.number_input("Growth (% a year)", 0, value=0) / 100,
        fourth.number_input("Spare racks on hand", 0, value=0),
    )
    ageing = spares.load_ageing(
        warehouse, outlook.start, scope, demand.platform.platform, model.measured
    )
    orders = spares.plan_orders(demand, model, outlook, target=target, ageing=ageing)
    st.subheader(spares_wording.order_answer(orders), anchor=False)
    st.markdown(_lines(spares_wording.order_facts(orders)))
    if orders.orders:
        show_table(*spares_wording.order_table(orders), "spares orders")
    show_table(*spares_wording.period_table(orders), "spares cover by period")
    own_notes = [note for note in orders.notes if note not in model.all_notes()]
    st.caption(plain(" ".join([orders.ageing, *own_notes])))
