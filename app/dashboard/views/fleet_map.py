"""Where in the buildings is the trouble?"""

from typing import Any

import pandas as pd
import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.analytics.fleet_map import MOST_SITES, FleetMap, Place, fleet_map
from fleetgauge.app import wording
from fleetgauge.app.charts.fleet_map import MEASURES, map_chart, site_name
from fleetgauge.app.dashboard import address
from fleetgauge.app.dashboard.clicks import clicked_mark, clicked_row
from fleetgauge.app.dashboard.notices import NODE_EXPORTS, begin, show_answer, show_empty
from fleetgauge.app.dashboard.stories import show_node
from fleetgauge.warehouse import Warehouse

_PAGE = "fleet_map"
_PARTS = ("in", "building", "rack", "first", "last")
_FIGURES = {
    "nodes": "Nodes",
    "down_share": "Time down",
    "faults": "Faults",
    "fault_rate": "Faults per 1,000 node-days",
    "nodes_down": "Down at the end",
}
_FORMATS = dict.fromkeys(("Racks", *_FIGURES.values()), "%,d")
_FORMATS |= {"Time down": "percent", "Faults per 1,000 node-days": "%,.1f"}


def show(warehouse: Warehouse, scope: Scope) -> None:
    begin("Fleet map", warehouse, scope)
    place = Place(*map(address.read, _PARTS))
    node = address.read("node")
    _trail(place, node)
    if node:
        show_node(warehouse, Scope(scope.from_day, scope.to_day, place.cluster), node)
        return
    found = fleet_map(warehouse, scope, place)
    if found.sites.empty:
        _nothing(warehouse, place)
        return
    show_answer(_answer(found))
    measure = MEASURES[address.choose_section(list(MEASURES), "Colour by", "colour")]
    if mark := clicked_mark(map_chart(found.cells, measure), "map"):
        _open(place, found.cells.iloc[mark["index"]])
    st.caption(_key(found))
    if len(found.sites) > 1:
        st.subheader("Buildings", anchor=False)
        columns = {"building": "Building", "cluster": "Cluster", "racks": "Racks"}
        if (site := _table(found.sites, columns, "buildings")) is not None:
            _go(Place(site["cluster"], _building(site)))
    noun = _noun(found.worst)
    st.subheader(f"{noun.capitalize()}s, the most time down first", anchor=False)
    columns = {"unit": noun.capitalize(), "building": "Building", "cluster": "Cluster"}
    total = int(found.sites["units"].sum())
    if (unit := _table(found.worst, columns, f"{noun}s", total)) is not None:
        _open(place, unit)


def prepare(warehouse: Warehouse, scope: Scope) -> None:
    fleet_map(warehouse, scope, Place())


def _answer(found: FleetMap) -> str:
    sites, worst = found.sites, found.worst.iloc[0]
    size = wording.counted(int(sites["nodes"].sum()), "node")
    if racks := int(sites["racks"].sum()):
        size += f" in {wording.counted(racks, 'rack')}"
    if sites["down_share"].isna().all():
        return f"{size}. Ingest node events or a faults table to see when they were down."
    if not worst["down_share"]:
        return f"{size}, with no unplanned outage."
    return (
        f"{size}, with {int(sites['nodes_down'].sum()):,} down at the period's end. "
        f"{worst['unit']} was down most: {wording.percent(worst['down_share'], 1)} of its time."
    )


def _noun(units: pd.DataFrame) -> str:
    return "node" if units["is_nodes"].all() else "rack"


def _key(found: FleetMap) -> str:
    most, noun = int(found.cells["units"].max()), _noun(found.cells)
    cell = f"a {noun}" if most == 1 else f"up to {most:,} {noun}s, next to each other by name"
    key = f"Each cell is {cell}; click one to open it. Planned work is left out."
    if len(found.sites) > MOST_SITES:
        key += f" The {MOST_SITES} largest buildings are drawn; the table opens any."
    if not found.sites["racks"].any():
        key += " Ingest an inventory with rack and building columns to group the nodes."
    return key


def _table(rows: pd.DataFrame, names: dict[str, str], name: str, total: int | None = None) -> Any:
    columns = names | _FIGURES
    frame = rows[list(columns)].rename(columns=columns)
    row = clicked_row(frame, name, formats=_FORMATS, total=total)
    return None if row is None else rows.iloc[row]


def _building(row: Any) -> str | None:
    return None if pd.isna(row["building"]) else str(row["building"])


def _open(place: Place, cell: Any) -> None:
    site = cell["cluster"], _building(cell)
    if cell["units"] > 1:
        _go(Place(*site, place.rack, cell["first"], cell["last"]))
    elif cell["is_nodes"]:
        _go(Place(*site, place.rack), cell["first"])
    else:
        _go(Place(*site, cell["first"]))


def _address(place: Place, node: str | None = None) -> address.Changes:
    parts = dict(zip(_PARTS, vars(place).values(), strict=True))
    return parts | {"node": node, "colour": address.read("colour")}


def _go(place: Place, node: str | None = None) -> None:
    address.go(_PAGE, _address(place, node))


def _trail(place: Place, node: str | None) -> None:
    if place == Place() and not node:
        return
    steps = [("Whole fleet", Place())]
    if place.cluster:
        site = Place(place.cluster, place.building)
        steps.append((site_name(place.building, place.cluster), site))
    if place.rack:
        steps.append((place.rack, Place(place.cluster, place.building, place.rack)))
    if place.first:
        steps.append((f"{place.first} to {place.last or 'the last'}", place))
    with st.container(horizontal=True, gap="xsmall"):
        for label, step in steps:
            address.link(_PAGE, label, _address(step), icon=":material/chevron_right:")


def _nothing(warehouse: Warehouse, place: Place) -> None:
    if place != Place():
        st.warning("No node was at the place in the address, under these filters.")
    elif warehouse.rows("from fct_exposure where kind = 'installed' limit 1"):
        st.warning("No node was observed under these filters.")
    else:
        needs = "an inventory with rack and building columns, and node events or a faults table"
        show_empty("There is nothing to map yet.", needs, *NODE_EXPORTS)
