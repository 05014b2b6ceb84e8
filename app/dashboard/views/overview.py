"""How are we doing, what changed, why, and what do we do?"""

import streamlit as st

from fleetgauge import analytics
from fleetgauge.analytics import Reliability, Scope
from fleetgauge.analytics.actions import actions_in, blind_spots
from fleetgauge.analytics.causes.attribution import class_owners
from fleetgauge.analytics.rates.trends import Grain
from fleetgauge.app.dashboard import address, filters, notices
from fleetgauge.app.document import as_streamlit
from fleetgauge.app.document.blocks import Block, Caveat, Chart, Heading, Paragraph, Pick
from fleetgauge.app.topics.hardware import actions
from fleetgauge.app.topics.reliability import change, charts, status
from fleetgauge.warehouse import Warehouse

_MOST_DAYS_SHOWN_DAILY = 31
_MOST_ACTIONS = 5
_ONWARD = ":material/arrow_forward:"


def show(warehouse: Warehouse, scope: Scope) -> None:
    notices.begin("Overview", warehouse, scope)
    if not warehouse.rows("from dim_clusters where observed_from is not null"):
        notices.show_first_steps()
        return
    found = analytics.status(warehouse, scope)
    as_streamlit.show(map(Caveat.of, found.notes))
    if not found.by_basis:
        return
    goodput = analytics.goodput(warehouse, scope)
    throughput = analytics.effective_throughput(warehouse, scope)
    as_streamlit.show([Heading("How are we doing?"), *status.blocks(found, goodput, throughput)])
    # Bases are never summed, so with two, each has its own charts.
    several = len(found.by_basis) > 1
    for heading, part in (("What changed?", _change), ("Why?", _causes)):
        blocks: list[Block] = [Heading(heading)]
        for rates in found.by_basis:
            if several:
                blocks.append(Paragraph(f"Clusters: {', '.join(rates.clusters)}", "note"))
            blocks += part(warehouse, scope, rates)
        if pick := as_streamlit.show(blocks):
            _open_interruptions(pick, by_basis=several)
    _nodes_down(warehouse, scope)
    _next_steps(warehouse, scope)


def prepare(warehouse: Warehouse, scope: Scope) -> None:
    for analysis in (analytics.status, analytics.goodput, analytics.effective_throughput):
        analysis(warehouse, scope)
    actions_in(warehouse, scope)


def _change(warehouse: Warehouse, scope: Scope, rates: Reliability) -> list[Block]:
    from fleetgauge.analytics.rates.lasting import lasting_change
    from fleetgauge.analytics.rates.recent import recent_change

    if rates.per_8k_per_day is None:
        return [Paragraph("There are too few GPU-hours for a rate to follow.", "note")]
    days = (rates.observed_to - rates.observed_from).days
    grain: Grain = "day" if days <= _MOST_DAYS_SHOWN_DAILY else "week"
    return change.blocks(
        rates,
        lasting_change(warehouse, scope, rates.basis, rates.observed_to),
        recent_change(warehouse, scope, rates.basis, rates.observed_to),
        analytics.rate_over_time(warehouse, grain, scope),
        grain,
    )


def _causes(warehouse: Warehouse, scope: Scope, rates: Reliability) -> list[Block]:
    classes = analytics.reliability_by(warehouse, "class", scope)
    return change.cause_blocks(rates, classes, class_owners(warehouse))


def _open_interruptions(pick: Pick, *, by_basis: bool) -> None:
    days = filters.period(pick["first_day"], pick["after_day"]) if "first_day" in pick else {}
    address.go(
        "interruptions",
        {"basis": pick["basis"] if by_basis else None, **days, "class": pick.get("name")},
    )


def _nodes_down(warehouse: Warehouse, scope: Scope) -> None:
    steps = analytics.nodes_down_over_time(warehouse, scope)
    if steps.empty:
        st.info("Ingest an inventory and fault records to see how many nodes were down.")
        return
    as_streamlit.show([Chart("Nodes down", lambda: charts.nodes_down_chart(steps))])
    address.link("fleet_map", "See where, on the fleet map", icon=_ONWARD)


def _next_steps(warehouse: Warehouse, scope: Scope) -> None:
    st.subheader("What do we do?", anchor=False)
    with st.spinner("Ranking the nodes"):
        found = actions_in(warehouse, scope)
    blind = blind_spots(warehouse, scope.cluster)
    as_streamlit.show([*actions.blocks(found, blind, most=_MOST_ACTIONS), actions.AS_OF_NOW])
    with st.container(horizontal=True):
        address.link("hardware", "Every action, with its command", icon=_ONWARD)
        address.link("firmware", "Should a rollout go on?", icon=_ONWARD)
        address.link("spares", "How many spares?", icon=_ONWARD)
