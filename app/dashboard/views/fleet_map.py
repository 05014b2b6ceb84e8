"""Where in the buildings is the trouble?"""

from typing import Any

import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.analytics.fleet_map import Place, fleet_map
from fleetgauge.app.dashboard import address
from fleetgauge.app.dashboard.notices import NODE_EXPORTS, begin, show_empty
from fleetgauge.app.dashboard.stories import show_node
from fleetgauge.app.document import as_streamlit, cells
from fleetgauge.app.topics.fleet_map import trouble
from fleetgauge.app.topics.fleet_map.charts import MEASURES, site_name
from fleetgauge.warehouse import Warehouse

_PAGE = "fleet_map"
_PARTS = ("in", "building", "rack", "first", "last")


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
    measure = MEASURES[address.choose_section(list(MEASURES), "Colour by", "colour")]
    if pick := as_streamlit.show(trouble.blocks(found, measure)):
        row = cells.rows_of(getattr(found, pick["frame"]))[pick["index"]]
        address.go(_PAGE, _inside(place, row))


def prepare(warehouse: Warehouse, scope: Scope) -> None:
    fleet_map(warehouse, scope, Place())


def _inside(place: Place, row: Any) -> address.Changes:
    """The address of a building, a run of racks or nodes, a node, or a rack."""
    site = row.cluster, row.building
    if row.level == "site":
        return _address(Place(*site))
    if row.units > 1:
        return _address(Place(*site, place.rack, row.first, row.last))
    if row.is_nodes:
        return _address(Place(*site, place.rack), row.first)
    return _address(Place(*site, row.first))


def _address(place: Place, node: str | None = None) -> address.Changes:
    parts = dict(zip(_PARTS, vars(place).values(), strict=True))
    return parts | {"node": node, "colour": address.read("colour")}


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
