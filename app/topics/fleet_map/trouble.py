"""Where in the buildings is the trouble?"""

from __future__ import annotations

from fleetgauge.analytics.fleet_map import MOST_SITES, FleetMap
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Chart, Table, Verdict
from fleetgauge.app.document.chart_style import pd
from fleetgauge.app.topics.fleet_map.charts import Measure, figures, map_chart


def blocks(found: FleetMap, measure: Measure) -> list[Block]:
    """A click gives the `frame` of FleetMap that it fell on, and the row's `index` in it."""
    sites, noun = cells.rows_of(found.sites), _noun(found.worst).capitalize()
    buildings = (
        {
            "Building": each.building or "",
            "Cluster": each.cluster,
            "Racks": cells.whole(each.racks),
            **figures(each),
        }
        for each in sites
        if len(sites) > 1
    )
    units = (
        {noun: each.unit, "Building": each.building or "", "Cluster": each.cluster, **figures(each)}
        for each in cells.rows_of(found.worst)
    )
    return [
        Verdict(_answer(found)),
        Chart(
            "",
            lambda: map_chart(cells.rows_of(found.cells), measure),
            note=_key(found),
            pick={"frame": "cells"},
        ),
        Table.of(
            "Buildings",
            buildings,
            picks=[{"frame": "sites", "index": i} for i in found.sites.index],
        ),
        Table.of(
            f"{noun}s, the most time down first",
            units,
            name=f"{noun}s",
            picks=[{"frame": "worst", "index": i} for i in found.worst.index],
            row_count=int(found.sites["units"].sum()),
        ),
    ]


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
