"""The fleet as a grid of cells, under a heading for each site."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby
from typing import Any

from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document import chart_style as style
from fleetgauge.app.document.chart_style import alt, pd

_MOST_NAMED, _NAMED_COLUMNS, _COLUMNS = 48, 6, 40
_LONGEST_NAME = 22
# One hue at rising opacity keeps its order on light and dark themes, and in grey.
_SHADES = ["rgba(86,180,233,0.16)", *(f"rgba(213,94,0,{a})" for a in (0.25, 0.48, 0.72, 1))]
_UNKNOWN_SHADE = "rgba(140,140,140,0.5)"


@dataclass(frozen=True)
class Measure:
    column: str
    title: str
    steps: tuple[float, float, float]
    spec: str

    @property
    def bands(self) -> list[str]:
        low, middle, high = (format(step, self.spec) for step in self.steps)
        return [
            "none",
            f"under {low}",
            f"{low} to {middle}",
            f"{middle} to {high}",
            f"{high} or more",
        ]

    def band(self, value: float | None) -> str:
        if value is None:
            return wording.UNKNOWN
        return self.bands[int(value > 0) + sum(value >= step for step in self.steps)]


MEASURES = {
    "Time down": Measure("down_share", "Time in unplanned outages", (0.005, 0.02, 0.05), ".1%"),
    "Faults": Measure("fault_rate", "Faults per 1,000 node-days", (3, 10, 30), "g"),
    "Down at the end": Measure(
        "nodes_down_share", "Nodes down at the period's end", (0.02, 0.1, 0.5), ".0%"
    ),
}


def site_name(building: str | None, cluster: str | None) -> str:
    return f"{building} · {cluster}" if building else str(cluster)


def figures(place: Any) -> dict[str, cells.Number]:
    """Of a building, a rack or a node, for its row and its tooltip."""
    return {
        "Nodes": cells.whole(place.nodes),
        "Time down": cells.percent(place.down_share),
        "Faults": cells.whole(place.faults),
        "Faults per 1,000 node-days": cells.number(place.fault_rate, ",.1f"),
        "Down at the end": cells.whole(place.nodes_down),
    }


def map_chart(places: list[Any], measure: Measure) -> alt.LayerChart:
    """`places` are the rows of `FleetMap.cells`. A click gives the `index` of one."""
    is_named = len(places) <= _MOST_NAMED
    columns = _NAMED_COLUMNS if is_named else _COLUMNS
    marks, headings, row = [], [], 0
    for site, own in groupby(places, lambda cell: (cell.building, cell.cluster)):
        headings.append({"row": row, "heading": site_name(*site)})
        for position, cell in enumerate(own):
            place = {"row": row + 1 + position // columns, "column": position % columns}
            marks.append(place | _described(cell, measure))
        row = marks[-1]["row"] + 1
    frame = pd.DataFrame(marks)
    y = alt.Y("row:O", axis=None, scale=alt.Scale(domain=list(range(row)), paddingInner=0.12))
    x = alt.X(
        "column:O",
        axis=None,
        scale=alt.Scale(domain=list(range(columns)), paddingInner=0.02 if is_named else 0.12),
    )
    unknown = [wording.UNKNOWN] * bool((frame["band"] == wording.UNKNOWN).any())
    shades = alt.Scale(domain=[*measure.bands, *unknown], range=[*_SHADES, _UNKNOWN_SHADE])
    legend = alt.Legend(
        orient="top", title=measure.title, titleLimit=400, symbolType="square", symbolSize=250
    )
    facts = ["Name", *figures(places[0])]
    grid = alt.Chart(frame).encode(x=x, y=y, tooltip=[f"{name}:N" for name in facts])
    boxes = grid.mark_rect(cornerRadius=3, cursor="pointer").encode(
        color=alt.Color("band:N", scale=shades, legend=legend)
    )
    titles = alt.Chart(pd.DataFrame(headings)).mark_text(
        align="left", fontSize=13, fontWeight="bold", dy=3, color=style.INK
    )
    layers = [style.pickable(boxes, "index"), titles.encode(x=alt.value(0), y=y, text="heading:N")]
    if is_named:
        layers.append(
            grid.mark_text(fontSize=12, color=style.INK, cursor="pointer").encode(text="label:N")
        )
    return alt.LayerChart(layer=layers, height=alt.Step(38 if is_named else 26))


def _described(cell: Any, measure: Measure) -> dict[str, Any]:
    name = cell.first if cell.units == 1 else f"{cell.first} to {cell.last}"
    return {
        "index": cell.Index,
        "band": measure.band(getattr(cell, measure.column)),
        # A long name keeps its end, which is the part that differs.
        "label": name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}",
        "Name": name,
        **{heading: figure.text for heading, figure in figures(cell).items()},
    }
