"""How are we doing, what changed, why, and what do we do?"""

import streamlit as st

from fleetgauge import analytics
from fleetgauge.analytics import Downtime, Reliability, Scope
from fleetgauge.analytics.actions import blind_spots
from fleetgauge.analytics.rates.trends import Grain
from fleetgauge.app import wording
from fleetgauge.app.charts import reliability as charts
from fleetgauge.app.dashboard import address, filters
from fleetgauge.app.dashboard.action_list import actions_in
from fleetgauge.app.dashboard.clicks import clicked_mark
from fleetgauge.app.dashboard.effective import show_effective_throughput
from fleetgauge.app.dashboard.headline import show_headline
from fleetgauge.app.dashboard.notices import show_answer, show_first_steps, show_notes
from fleetgauge.app.document import as_streamlit
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.topics.hardware import actions
from fleetgauge.app.wording import recent as recent_wording
from fleetgauge.warehouse import Warehouse

_MOST_DAYS_SHOWN_DAILY = 31
_MOST_ACTIONS = 5
_ONWARD = ":material/arrow_forward:"


def show(warehouse: Warehouse, scope: Scope) -> None:
    st.title("Overview", anchor=False)
    status = analytics.status(warehouse, scope)
    if any(figures.simulated for figures in status.by_basis):
        st.info(wording.SIMULATED)
    if not warehouse.rows("from dim_clusters where observed_from is not null"):
        show_first_steps()
        return
    show_notes(status.notes)
    if not status.by_basis:
        return
    st.subheader("How are we doing?", anchor=False)
    for figures in status.by_basis:
        has_jobs = figures.basis == "allocated"
        show_headline(figures, analytics.goodput(warehouse, scope) if has_jobs else None)
    if any(figures.basis == "allocated" for figures in status.by_basis):
        show_effective_throughput(warehouse, scope)
    # Bases are never summed, so with two, each has its own charts.
    several = len(status.by_basis) > 1
    for heading, section in (("What changed?", _change), ("Why?", _causes)):
        st.subheader(heading, anchor=False)
        for figures in status.by_basis:
            if several:
                st.caption(plain(f"Clusters: {', '.join(figures.clusters)}"))
            section(warehouse, scope, figures, {"basis": figures.basis} if several else {})
    _nodes_down(warehouse, scope, status.downtime)
    st.subheader("What do we do?", anchor=False)
    _next_steps(warehouse, scope)


def prepare(warehouse: Warehouse, scope: Scope) -> None:
    for analysis in (analytics.status, analytics.goodput, analytics.effective_throughput):
        analysis(warehouse, scope)
    actions_in(warehouse, scope)


def _change(warehouse: Warehouse, scope: Scope, figures: Reliability, own: address.Changes) -> None:
    from fleetgauge.analytics.rates.lasting import lasting_change
    from fleetgauge.analytics.rates.recent import recent_change

    if figures.per_8k_per_day is None:
        st.caption("There are too few GPU-hours for a rate to follow.")
        return
    if lasting := lasting_change(warehouse, scope, figures.basis, figures.observed_to):
        show_answer(recent_wording.lasting(lasting))
    recent = recent_change(warehouse, scope, figures.basis, figures.observed_to)
    if recent:
        show_answer(recent_wording.answer(recent))
        st.caption(recent_wording.evidence(recent))
    else:
        st.caption("It takes two weeks of sound records to compare one week with the last.")
    left, right = st.columns([3, 2], gap="large")
    with left:
        days = (figures.observed_to - figures.observed_from).days
        grain: Grain = "day" if days <= _MOST_DAYS_SHOWN_DAILY else "week"
        periods = analytics.rate_over_time(warehouse, grain, scope)
        periods = periods[periods["basis"] == figures.basis]
        chart = charts.rate_chart(periods, figures.target_per_8k_per_day)
        if mark := clicked_mark(chart, f"rate_{figures.basis}"):
            address.go(
                "interruptions", {**own, **filters.period(mark["first_day"], mark["after_day"])}
            )
        st.caption(f"By {grain}, with 95% intervals. Click a {grain} for its interruptions.")
    if recent and recent.drivers:
        with right:
            if mark := clicked_mark(
                charts.drivers_chart(recent.drivers), f"drivers_{figures.basis}"
            ):
                both = filters.period(recent.before.from_day, recent.latest.to_day)
                address.go("interruptions", {**own, **both, "class": mark["failure_class"]})
            st.caption("Each class's part of the last seven days' change.")


def _causes(warehouse: Warehouse, scope: Scope, figures: Reliability, own: address.Changes) -> None:
    if not figures.interruptions:
        st.caption("There is no interruption to explain.")
        return
    classes = analytics.reliability_by(warehouse, "class", scope)
    classes = [group for group in classes if group.basis == figures.basis]
    by_owner = ", ".join(f"{owner} {count:,}" for owner, count in figures.by_owner.items())
    show_answer(
        f"The largest class is {classes[0].name}, with {wording.percent(classes[0].share, 0)} of "
        f"the interruptions. By owner: {by_owner}."
    )
    owners = {r["failure_class"]: r["owner"] for r in warehouse.rows("from dim_failure_classes")}
    if mark := clicked_mark(charts.pareto_chart(classes, owners), f"classes_{figures.basis}"):
        address.go("interruptions", {**own, "class": mark["name"]})
    st.caption("Click a class for its interruptions.")


def _nodes_down(warehouse: Warehouse, scope: Scope, downtime: Downtime | None) -> None:
    steps = analytics.nodes_down_over_time(warehouse, scope)
    if downtime is None or steps.empty:
        st.info("Ingest an inventory and fault records to see how many nodes were down.")
        return
    show_answer(f"Nodes down: {wording.nodes_down(downtime)}.")
    st.altair_chart(charts.nodes_down_chart(steps))
    st.caption(f"Faults: {wording.faults(downtime)}. Outages: {wording.outages(downtime)}.")
    address.link("fleet_map", "See where, on the fleet map", icon=_ONWARD)


def _next_steps(warehouse: Warehouse, scope: Scope) -> None:
    with st.spinner("Ranking the nodes"):
        found = actions_in(warehouse, scope)
    blind = blind_spots(warehouse, scope.cluster)
    as_streamlit.show([*actions.blocks(found, blind, most=_MOST_ACTIONS), actions.AS_OF_NOW])
    with st.container(horizontal=True):
        address.link("hardware", "Every action, with its command", icon=_ONWARD)
        address.link("firmware", "Should a rollout go on?", icon=_ONWARD)
        address.link("spares", "How many spares?", icon=_ONWARD)
