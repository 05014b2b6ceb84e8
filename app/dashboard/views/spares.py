"""How many spares do we need?"""

from __future__ import annotations

from datetime import UTC, datetime
from typing import TYPE_CHECKING

import streamlit as st

from fleetgauge.analytics import Scope, firmware
from fleetgauge.app.dashboard import notices
from fleetgauge.app.document import as_streamlit
from fleetgauge.app.document.as_streamlit import labelled
from fleetgauge.app.topics.firmware.compare import subject_name
from fleetgauge.app.topics.spares.cover import goal
from fleetgauge.warehouse import FleetgaugeError, Warehouse, Workspace
from fleetgauge.warehouse.workspace.catalogues import load_platforms

# Every page is imported for the menu, so the planner, which loads scipy, waits until it is shown.
if TYPE_CHECKING:
    from fleetgauge.analytics.spares import Assumptions, Demand, FaultModel, Outlook, Rollout

_RACKS, _FLEET = "Racks to provision", "Spare nodes for this fleet"
_TARGETS = (0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999)


def show(warehouse: Warehouse, scope: Scope) -> None:
    notices.begin("Spares", warehouse, scope)
    # Where a message advises --active-gpus, the way to follow it here is to plan racks.
    questions = (labelled("--active-gpus", _RACKS), _FLEET)
    if not warehouse.rows("from dim_nodes where gpus > 0 limit 1"):
        _say_no_fleet()
    elif st.radio("Plan", questions, horizontal=True) == _FLEET:
        _plan_fleet(warehouse, scope)
        return
    _plan_racks(warehouse.workspace, warehouse, scope)


def show_without_data(workspace: Workspace) -> None:
    """The planner on its defaults, for a workspace that is missing or has never been built."""
    st.title("Spares", anchor=False)
    _say_no_fleet()
    _plan_racks(workspace, None, Scope())


def _say_no_fleet() -> None:
    needs = "an inventory, and node events or a faults table, to plan on your own failures"
    notices.show_empty("No fleet is on record.", needs)


def _plan_fleet(warehouse: Warehouse, scope: Scope) -> None:
    from fleetgauge.analytics import spares
    from fleetgauge.app.topics.spares import plan

    settings, target = warehouse.workspace.settings(), _target()
    stated, ratio = _assumptions()
    scope = notices.by_cluster(warehouse, scope, "the plan for this fleet")
    fleet = spares.fleet_model(warehouse, scope)
    found = spares.plan_fleet(
        fleet.nodes,
        fleet.gpus,
        fleet.model.assuming(stated),
        target=target,
        changes=spares.Changes.of(settings, ratio, (), _rollout(warehouse, scope, fleet.model)),
        economics=spares.Economics.of(settings),
    )
    as_streamlit.show([*plan.blocks(found), *plan.curve(found)])


def _plan_racks(workspace: Workspace, warehouse: Warehouse | None, scope: Scope) -> None:
    from fleetgauge.analytics import spares
    from fleetgauge.app.topics.spares import basis, order, plan

    settings, target = workspace.settings(), _target()
    demand, share, other_slices = _demand(workspace, scope.platform)
    stated, ratio = _assumptions()
    platform = demand.platform.platform
    if scope.platform and scope.platform.lower() != platform:
        notices.on_all_platforms(scope, f"this plan, which is for {platform}")
    scope = scope.on_all_platforms()
    model = spares.platform_model(warehouse, demand.platform, scope).assuming(stated)
    found = spares.plan_racks(
        demand,
        model,
        target=target if share is None else None,
        spare_rack_share=share,
        changes=spares.Changes.of(settings, ratio, other_slices, _rollout(warehouse, scope, model)),
        economics=spares.Economics.of(settings),
    )
    shown = [*plan.blocks(found, by_share=share is not None), *plan.curve(found)]
    as_streamlit.show(shown)
    if st.toggle("Plan an order"):
        outlook = _outlook()
        ageing = spares.load_ageing(warehouse, outlook.start, scope, platform, model.measured)
        orders = spares.plan_orders(demand, model, outlook, target=target, ageing=ageing)
        # The order has the same basis as the plan above, and mostly the same caveats.
        shown += basis.blocks(found.basis)
        as_streamlit.show(block for block in order.blocks(orders) if block not in shown)


def _target() -> float:
    label, meaning = labelled("--target", "Target cover"), "The share of time with enough spares."
    return st.select_slider(label, _TARGETS, 0.99, goal, help=meaning)


def _demand(workspace: Workspace, wanted: str | None) -> tuple[Demand, float | None, list[int]]:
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
    building = fourth.number_input(
        labelled("--building-gpus", "GPUs per building"), 1, MOST_GPUS, None, placeholder="No limit"
    )
    sizes = range(platform.tray_gpus, platform.domain_gpus + 1, platform.tray_gpus)
    size = first.selectbox("Slice (GPUs)", sizes, sizes.index(platform.slice_gpus))
    other = second.selectbox("What if the slice were", sizes, None, placeholder="No other")
    percent = third.number_input("Spare racks (%)", 0.0, 100.0, None, placeholder="As cover needs")
    job_gpus = [gpus // jobs + (job < gpus % jobs) for job in range(jobs)]
    demand = spares.Demand(job_gpus, spares.with_slice(platform, size), building)
    return demand, None if percent is None else round(percent / 100, 10), [other] if other else []


def _assumptions() -> tuple[Assumptions, float | None]:
    from fleetgauge.analytics.spares import Assumptions

    fields = (
        ("--mtbi", "MTBI (GPU-hours)", 1),
        ("--repair-hours", "Mean repair (hours)", 0.01),
        ("--domain-faults-per-year", "Faults per domain and year", 0.0),
        ("--firmware-rate-ratio", "What if a firmware multiplied faults by", 0.01),
    )
    places = st.expander("Assume other figures").columns(len(fields))
    mtbi, repair_hours, domain_faults, ratio = (
        place.number_input(labelled(option, label), least, value=None)
        for place, (option, label, least) in zip(places, fields, strict=True)
    )
    return Assumptions(mtbi, repair_hours, domain_faults), ratio


def _rollout(warehouse: Warehouse | None, scope: Scope, model: FaultModel) -> Rollout | None:
    from fleetgauge.analytics.spares import measure_rollout

    known = firmware.subjects(warehouse, scope.cluster) if warehouse else []
    upgrades = {subject_name(each): each for each in known if not each.is_change}
    if not upgrades or not (name := st.selectbox("What if this were rolled out", upgrades, None)):
        return None
    try:
        return measure_rollout(warehouse, upgrades[name], model, scope)
    except FleetgaugeError as error:
        st.warning(as_streamlit.message(str(error)))
        return None


def _outlook() -> Outlook:
    from fleetgauge.analytics.spares import Outlook

    first, second, third, fourth = st.columns(4)
    return Outlook(
        datetime.now(UTC).date(),
        first.number_input(labelled("--horizon-days", "Horizon (days)"), 1, value=365),
        second.number_input(labelled("--lead-days", "Lead time (days)"), 0, value=90),
        # The field has the limit, since the planner's own message would give it as a fraction.
        third.number_input(labelled("--growth", "Growth (% a year)"), 0, 10_000, 0) / 100,
        fourth.number_input(labelled("--spares-on-hand", "Spare racks on hand"), 0, value=0),
    )
