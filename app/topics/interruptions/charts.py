"""Interruptions over time, and the records around one of them."""

from __future__ import annotations

from datetime import datetime

from fleetgauge.analytics import Event
from fleetgauge.app.document import chart_style as style
from fleetgauge.app.document.chart_style import alt, pd


def counts_chart(counts: pd.DataFrame, grain: str) -> alt.Chart:
    """Interruptions in each day or week, stacked by class."""
    order = counts.groupby("failure_class")["interruptions"].sum().sort_values(ascending=False)
    stacked = counts.sort_values("failure_class", key=lambda names: names.map(order.index.get_loc))
    top = stacked.groupby("from_day")["interruptions"].cumsum()
    gap = (stacked["to_day"] - stacked["from_day"]) * 0.06
    frame = stacked[["failure_class", "interruptions"]].assign(
        start=style.in_utc(stacked["from_day"] + gap),
        end=style.in_utc(stacked["to_day"] - gap),
        first_day=stacked["from_day"].dt.strftime("%Y-%m-%d"),
        after_day=stacked["to_day"].dt.strftime("%Y-%m-%d"),
        top=top,
        bottom=top - stacked["interruptions"],
    )
    counts_axis = alt.Axis(tickMinStep=1, tickCount=6, format=",d")
    legend = alt.Legend(orient="top", title=None, columns=7)
    bars = (
        alt.Chart(frame, height=style.HEIGHT)
        .mark_rect(cursor="pointer")
        .encode(
            x=style.time_axis("start"),
            x2="end:T",
            y=alt.Y("top:Q", title=f"Interruptions a {grain}", axis=counts_axis).scale(zero=True),
            y2="bottom:Q",
            color=alt.Color("failure_class:N", scale=style.class_scale(order.index), legend=legend),
            tooltip=style.tooltip(
                failure_class="Class", first_day="From", interruptions=("Interruptions", ",")
            ),
        )
    )
    return style.pickable(bars, "failure_class", "first_day", "after_day")


def timeline_chart(events: list[Event], occurred_at: datetime) -> alt.LayerChart:
    records = pd.DataFrame(
        {
            "index": range(len(events)),
            "minutes": [(event.occurred_at - occurred_at).total_seconds() / 60 for event in events],
            "record": [event.kind.replace("_", " ") for event in events],
            "node": [event.node or "" for event in events],
            "message": [event.message[:200] for event in events],
        }
    )
    reach = [min([*records["minutes"], 0]) - 1, max([*records["minutes"], 0]) + 1]
    points = (
        alt.Chart(records)
        .mark_circle(size=160, color=style.MEASURED, opacity=0.7, cursor="pointer")
        .encode(
            x=alt.X("minutes:Q", title="Minutes from the interruption").scale(domain=reach),
            y=alt.Y("record:N", title=None, sort=None),
            tooltip=style.tooltip(node="Node", message="It says", minutes=("Minutes", ".1f")),
        )
    )
    moment = (
        alt.Chart(pd.DataFrame({"minutes": [0]}))
        .mark_rule(color=style.TARGET)
        .encode(x="minutes:Q")
    )
    return alt.LayerChart(layer=[moment, style.pickable(points, "index")], height=260)
