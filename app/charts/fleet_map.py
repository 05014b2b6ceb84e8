"""The fleet as a grid of cells, under a heading for each site."""

from dataclasses import dataclass
from typing import Any

import altair as alt
import pandas as pd

from fleetgauge.app import wording
from fleetgauge.app.document import chart_style as style

_MOST_NAMED, _NAMED_COLUMNS, _COLUMNS = 48, 6, 40
_LONGEST_NAME = 22
# One hue, ever less transparent, reads in the same order on light and dark and without colour.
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

    def band(self, value: float) -> str:
        if pd.isna(value):
            return wording.UNKNOWN
        return self.bands[int(value > 0) + sum(value >= step for step in self.steps)]


MEASURES = {
    "Time down": Measure("down_share", "Time in unplanned outages", (0.005, 0.02, 0.05), ".1%"),
    "Faults": Measure("fault_rate", "Faults per 1,000 node-days", (3, 10, 30), "g"),
    "Down at the end": Measure(
        "nodes_down_share", "Nodes down at the period's end", (0.02, 0.1, 0.5), ".0%"
    ),
}


def site_name(building: object, cluster: object) -> str:
    return f"{building} · {cluster}" if pd.notna(building) else str(cluster)  # type: ignore[call-overload]


def map_chart(cells: pd.DataFrame, measure: Measure) -> alt.LayerChart:
    """A click gives `index`, the cell's position in `cells`."""
    is_named = len(cells) <= _MOST_NAMED
    columns = _NAMED_COLUMNS if is_named else _COLUMNS
    marks, headings, row = [], [], 0
    for (building, cluster), own in cells.groupby(
        ["building", "cluster"], sort=False, dropna=False
    ):
        headings.append({"row": row, "heading": site_name(building, cluster)})
        for position, cell in enumerate(own.itertuples()):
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
    facts = ["Name", "Nodes", "Time down", "Faults", "Down at the end"]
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

    def known(value: float) -> float | None:
        return None if pd.isna(value) else value

    return {
        "index": cell.Index,
        "band": measure.band(getattr(cell, measure.column)),
        # Names differ at their ends.
        "label": name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}",
        "Name": name,
        "Nodes": f"{cell.nodes:,}",
        "Time down": wording.percent(known(cell.down_share)),
        "Faults": wording.whole(known(cell.faults)),
        "Down at the end": wording.whole(known(cell.nodes_down)),
    }
