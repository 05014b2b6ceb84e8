"""The chart of goodput over time."""

from __future__ import annotations

from collections.abc import Sequence

from fleetgauge.analytics import Goodput
from fleetgauge.app.document import chart_style as style
from fleetgauge.app.document.chart_style import alt, pd


def goodput_chart(periods: Sequence[Goodput]) -> alt.LayerChart:
    """Goodput by day or week with its range, beside the target of that period's runs."""
    frame = pd.DataFrame(
        {"day": f"{period.name}T00:00:00Z", "since": period.name, "line": line, "share": share}
        for period in periods
        for line, share in (("Goodput", period.goodput), ("Target", period.target))
        if share is not None
    )
    ranges = pd.DataFrame(
        {"day": f"{period.name}T00:00:00Z", "low": period.goodput_low, "high": period.goodput_high}
        for period in periods
    )
    band = (
        alt.Chart(ranges)
        .mark_area(color=style.MEASURED, opacity=0.15)
        .encode(x=style.time_axis("day"), y=alt.Y("low:Q", title="Goodput"), y2="high:Q")
    )
    lines = (
        alt.Chart(frame)
        .mark_line(point=True)
        .encode(
            x=style.time_axis("day"),
            y=alt.Y(
                "share:Q", title="Goodput", axis=alt.Axis(format="%"), scale=alt.Scale(zero=False)
            ),
            color=style.colours("line", {"Goodput": style.MEASURED, "Target": style.TARGET}),
            tooltip=style.tooltip(since="From", share=("Share", ".2%")),
        )
    )
    return alt.LayerChart(layer=[band, lines], height=style.HEIGHT)
