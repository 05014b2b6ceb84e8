"""Why did each job stop?"""

import streamlit as st

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from fleetgauge.analytics.causes.attribution import class_owners
from fleetgauge.analytics.causes.interruption_search import (
    Search,
    count_matches,
    list_matches,
    matches_over_time,
)
from fleetgauge.analytics.rates.trends import Grain
from fleetgauge.app.dashboard import address, filters
from fleetgauge.app.dashboard.notices import JOB_EXPORTS, begin, show_empty
from fleetgauge.app.dashboard.stories import show_interruption
from fleetgauge.app.document import as_streamlit
from fleetgauge.app.document.blocks import Chart
from fleetgauge.app.topics.interruptions.charts import counts_chart
from fleetgauge.app.topics.interruptions.listing import matched, matching
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.workspace.catalogues import OWNERS

_PAGE = "interruptions"
_LISTING = ("class", "owner", "search", "order", "basis")
_ORDERS = ["latest first", "costliest first"]
_MOST_DOWNLOADED = 50_000
_MOST_DAYS_SHOWN_DAILY = 70


def show(warehouse: Warehouse, scope: Scope) -> None:
    begin("Interruptions", warehouse, scope)
    listing = {name: address.read(name) for name in _LISTING}
    if known_id := address.read("id"):
        show_interruption(warehouse, known_id, listing)
        return
    if not count_matches(warehouse, Search(scope)).listed:
        _nothing(warehouse, scope)
        return
    search, order = _choose(warehouse, scope)
    matches = count_matches(warehouse, search)
    if not matches.listed:
        st.info("No interruption matches.")
        return
    as_streamlit.show([matched(matches, search)])
    if matches.counted and matches.days > 1:
        grain: Grain = "day" if matches.days <= _MOST_DAYS_SHOWN_DAILY else "week"
        counts = matches_over_time(warehouse, search, grain)
        if mark := as_streamlit.show([Chart("", lambda: counts_chart(counts, grain), pick={})]):
            days = filters.period(mark["first_day"], mark["after_day"])
            address.go(_PAGE, {**listing, **days, "class": mark["failure_class"]})
    found = list_matches(warehouse, search, _MOST_DOWNLOADED, costliest_first=order == _ORDERS[1])
    gaps = analytics.attribution_gaps(warehouse, scope)
    if row := as_streamlit.show(matching(found, matches, gaps)):
        address.go(_PAGE, {**listing, **row})


def _choose(warehouse: Warehouse, scope: Scope) -> tuple[Search, str]:
    names = sorted(class_owners(warehouse))
    search = Search(
        scope,
        address.read("class", names),
        address.read("owner", list(OWNERS)),
        address.read("search") or "",
        address.read("basis", ["allocated", "in_service"]),
    )
    order = address.read("order", _ORDERS) or _ORDERS[0]
    classes, owners, words, orders = st.columns([2, 2, 3, 2])
    classes.selectbox(
        "Class", names, None, placeholder="All", **address.bound("class", search.failure_class)
    )
    owners.selectbox(
        "Owner", OWNERS, None, placeholder="All", **address.bound("owner", search.owner)
    )
    words.text_input("Job, node, id or cause contains", **address.bound("search", search.words))
    orders.selectbox("Order", _ORDERS, **address.bound("order", order))
    return search, order


def _nothing(warehouse: Warehouse, scope: Scope) -> None:
    query = "from dim_clusters where basis is not null and cluster = coalesce(?::varchar, cluster)"
    if warehouse.rows(query, [scope.cluster]):
        st.info("No interruption is on record under these filters.")
    else:
        needs = "job records, or an inventory with node events or a faults table"
        show_empty("No interruption is on record.", needs, *JOB_EXPORTS)
