"""The planner's curves."""

from __future__ import annotations

from dataclasses import asdict

from fleetgauge.analytics.spares import Plan
from fleetgauge.app.document import chart_style as style
from fleetgauge.app.document.chart_style import alt, pd

FIGURES = {"cover": "Cover", "goodput": "Goodput", "cost": "Cost per productive GPU-hour"}
_MARKS = {"This plan": style.TARGET, "Cheapest": style.OWNERS["operator"]}


def curve_chart(plan: Plan, planned: int, unit: str, figure: str) -> alt.LayerChart:
    """One figure against the number of spares, with the plan and the cheapest point marked."""
    points = pd.DataFrame(asdict(point) for point in plan.curve).dropna(subset=figure)
    marked = pd.concat(
        [
            points[points["spares"] == planned].assign(mark="This plan"),
            points[points["is_cheapest"]].assign(mark="Cheapest"),
        ]
    )
    if figure == "cost":
        # With few spares the cost is so high that it would flatten the part that matters.
        top = 1.05 * max(marked["cost"].max(), points["cost"].iloc[-1]) if len(marked) else 0
        points = points[points["cost"] <= top]
    x = alt.X("spares:Q", title=f"Spare {unit}s", axis=alt.Axis(tickMinStep=1, format=",d"))
    y = alt.Y(
        f"{figure}:Q",
        title=FIGURES[figure],
        scale=alt.Scale(zero=False),
        axis=alt.Axis(format=",.3f" if figure == "cost" else "%"),
    )
    tooltip = style.tooltip(
        spares=(f"Spare {unit}s", ","),
        cover=("Cover", ".2%"),
        goodput=("Goodput", ".2%"),
        cost=("Cost", ",.4f"),
    )
    line = alt.Chart(points).mark_line(color=style.MEASURED, point={"size": 15})
    colour = style.colours("mark", _MARKS)
    marks = alt.Chart(marked).mark_point(size=160, strokeWidth=3, opacity=1).encode(color=colour)
    layers = [layer.encode(x=x, y=y, tooltip=tooltip) for layer in (line, marks)]
    return alt.LayerChart(layer=layers, height=style.HEIGHT + 40)
