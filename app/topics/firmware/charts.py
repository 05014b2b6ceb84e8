"""The chart of a rollout."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict

from fleetgauge.analytics.firmware import Look
from fleetgauge.app.document import chart_style as style
from fleetgauge.app.document.chart_style import alt, pd


def looks_chart(looks: Sequence[Look], margin: float) -> alt.LayerChart:
    """The rate ratio after each day, within its band, against no change and the margin."""
    frame = pd.DataFrame(map(asdict, looks)).astype(
        dict.fromkeys(("rate_ratio", "low", "high"), float)
    )
    # The first days' band is so wide that it would flatten the rest.
    latest = frame.iloc[-1]
    bottom = max(min(0.5, 0.7 * latest["low"]), 0.05)
    top = min(max(2, 1.4 * (1 + margin), 1.4 * frame["high"].fillna(100).iloc[-1]), 100)
    frame = frame.assign(
        at=style.in_utc(pd.to_datetime(frame["day"])),
        day=frame["day"].astype(str),
        floor=frame["low"].clip(bottom, top),
        ceiling=frame["high"].fillna(top).clip(bottom, top),
        shown=frame["rate_ratio"].clip(bottom, top),
    )
    days = alt.Chart(frame).encode(
        x=style.time_axis("at"),
        tooltip=style.tooltip(
            day="Through",
            rate_ratio=("Rate ratio", ".2f"),
            low=("95% low", ".2f"),
            high=("95% high", ".2f"),
        ),
    )
    scale = alt.Scale(type="log", domain=[bottom, top], nice=False)
    ticks = [t for t in (0.05, 0.1, 0.2, 0.5, 0.7, 1, 1.5, 2, 5, 10, 50) if bottom <= t <= top]
    axis = alt.Axis(values=ticks, format="~g")
    band = days.mark_area(color=style.MEASURED, opacity=0.2).encode(
        y=alt.Y("floor:Q", title="Rate ratio", scale=scale, axis=axis), y2="ceiling:Q"
    )
    line = days.mark_line(color=style.MEASURED, point=len(frame) < 10).encode(y="shown:Q")
    same = alt.Chart(pd.DataFrame({"same": [1]})).mark_rule(color=style.NEUTRAL).encode(y="same:Q")
    limit = style.target_line("margin", 1 + margin, "Margin")
    return alt.LayerChart(layer=[band, same, *limit, line], height=style.HEIGHT)
