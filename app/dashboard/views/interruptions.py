"""Why did each job stop?"""

import pandas as pd
import streamlit as st

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from fleetgauge.analytics.causes.interruption_search import (
    Matches,
    Search,
    count_matches,
    list_matches,
    matches_over_time,
)
from fleetgauge.analytics.rates.trends import Grain
from fleetgauge.app import wording
from fleetgauge.app.charts.reliability import counts_chart
from fleetgauge.app.dashboard import address, filters
from fleetgauge.app.dashboard.clicks import clicked_mark, clicked_row
from fleetgauge.app.dashboard.notices import JOB_EXPORTS, begin, show_answer, show_empty
from fleetgauge.app.dashboard.stories import show_interruption
from fleetgauge.app.document.streamlit_text import plain
from fleetgauge.app.wording import interruption as interruption_wording
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build
from fleetgauge.warehouse.workspace.catalogues import OWNERS

_PAGE = "interruptions"
_LISTING = ("class", "owner", "search", "order", "basis")
_ORDERS = ["latest first", "costliest first"]
_MOST_DOWNLOADED = 50_000
_MOST_DAYS_SHOWN_DAILY = 70
_COLUMNS = {
    "occurred_at": "When (UTC)",
    "failure_class": "Class",
    "owner": "Owner",
    "job_id": "Job",
    "node": "Node",
    "gpu_hours_lost": "GPU-hours lost",
    "confidence": "Confidence",
    "standing": "Standing",
    "cause": "Cause",
    "manifestation": "Showed as",
    "recovery": "Recovery",
    "cluster": "Cluster",
    "interruption_id": "Id",
}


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
    show_answer(_answer(matches, search))
    if matches.counted and matches.days > 1:
        grain: Grain = "day" if matches.days <= _MOST_DAYS_SHOWN_DAILY else "week"
        counts = matches_over_time(warehouse, search, grain)
        if mark := clicked_mark(counts_chart(counts, grain), "counts"):
            days = filters.period(mark["first_day"], mark["after_day"])
            address.go(_PAGE, {**listing, **days, "class": mark["failure_class"]})
    st.caption("Click a bar to narrow the list, or a row for its timeline and log lines.")
    table = _table(warehouse, search, order)
    formats = {"Confidence": "percent", "GPU-hours lost": "%,.0f"}
    row = clicked_row(table, _PAGE, formats=formats, total=matches.listed)
    if row is not None:
        address.go(_PAGE, listing | {"id": table["Id"].iloc[row]})
    gaps = analytics.attribution_gaps(warehouse, scope)
    st.caption(plain(f"Unattributed in the period: {interruption_wording.unattributed(gaps)}."))


def _choose(warehouse: Warehouse, scope: Scope) -> tuple[Search, str]:
    names = [row["failure_class"] for row in warehouse.rows("from dim_failure_classes order by 1")]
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


def _answer(matches: Matches, search: Search) -> str:
    text = wording.counted(matches.counted, "interruption")
    if search.basis:
        text += f" in the clusters whose GPU-hours are those {wording.BASES[search.basis]}"
    if rest := matches.listed - matches.counted:
        text += f", and {rest:,} more listed but not counted"
    return f"{text}."


@cached_per_build
def _table(warehouse: Warehouse, search: Search, order: str) -> pd.DataFrame:
    found = list_matches(warehouse, search, _MOST_DOWNLOADED, costliest_first=order == _ORDERS[1])
    standing = [interruption_wording.standing(row) for row in found.itertuples()]  # type: ignore[arg-type]
    return found.assign(standing=standing)[list(_COLUMNS)].rename(columns=_COLUMNS)


def _nothing(warehouse: Warehouse, scope: Scope) -> None:
    query = "from dim_clusters where basis is not null and cluster = coalesce(?::varchar, cluster)"
    if warehouse.rows(query, [scope.cluster]):
        st.info("No interruption is on record under these filters.")
    else:
        needs = "job records, or an inventory with node events or a faults table"
        show_empty("No interruption is on record.", needs, *JOB_EXPORTS)
