"""The records of one interruption, against the time from it."""

from datetime import datetime

import altair as alt
import pandas as pd

from fleetgauge.analytics import Event
from fleetgauge.app.document.chart_style import MEASURED, TARGET, pickable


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
        .mark_circle(size=160, color=MEASURED, opacity=0.7, cursor="pointer")
        .encode(
            x=alt.X("minutes:Q", title="Minutes from the interruption").scale(domain=reach),
            y=alt.Y("record:N", title=None, sort=None),
            tooltip=[
                alt.Tooltip("node:N", title="Node"),
                alt.Tooltip("message:N", title="It says"),
                alt.Tooltip("minutes:Q", title="Minutes", format=".1f"),
            ],
        )
    )
    moment = alt.Chart(pd.DataFrame({"minutes": [0]})).mark_rule(color=TARGET).encode(x="minutes:Q")
    return alt.LayerChart(layer=[moment, pickable(points, "index")], height=260)
