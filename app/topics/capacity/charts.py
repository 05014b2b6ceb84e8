"""The charts of the capacity page."""

from __future__ import annotations

from fleetgauge.app.document import chart_style as style
from fleetgauge.app.document.chart_style import alt, pd

_USES = {
    "Allocated": style.MEASURED,
    "Stranded": style.OWNERS["facility"],
    "Other idle": style.NEUTRAL,
}


def occupancy_chart(days: pd.DataFrame, target: float) -> alt.LayerChart:
    """Each day's GPU-hours in service, less standby, split by use and set against the target."""
    known = days.dropna(subset="occupancy")
    offered = known["in_service_gpu_hours"] - known["standby_gpu_hours"]
    stranded = known["stranded_gpu_hours"].fillna(0)
    hours = (known["allocated_gpu_hours"], stranded, known["idle_gpu_hours"] - stranded)
    tops = pd.concat(hours, axis=1, keys=list(_USES)).cumsum(axis=1).div(offered, axis=0)
    frame = pd.concat(
        pd.DataFrame(
            {
                "start": style.in_utc(known["day"]),
                "end": style.in_utc(known["day"] + pd.Timedelta(days=1)),
                "day": known["day"].dt.strftime("%Y-%m-%d"),
                "use": use,
                "gpu_hours": own,
                "share": own / offered,
                "bottom": tops[use] - own / offered,
                "top": tops[use],
            }
        )
        for use, own in zip(_USES, hours, strict=True)
    )
    colours = alt.Scale(domain=list(_USES), range=list(_USES.values()))
    bars = (
        alt.Chart(frame)
        .mark_rect(opacity=0.8)
        .encode(
            x=style.time_axis("start"),
            x2="end:T",
            y=alt.Y("top:Q", title="Share of GPU-hours", axis=alt.Axis(format="%")),
            y2="bottom:Q",
            color=alt.Color("use:N", scale=colours, legend=alt.Legend(title=None, orient="top")),
            tooltip=[
                alt.Tooltip("day:N", title="Day"),
                alt.Tooltip("use:N", title="Use"),
                alt.Tooltip("share:Q", title="Share", format=".1%"),
                alt.Tooltip("gpu_hours:Q", title="GPU-hours", format=",.0f"),
            ],
        )
    )
    goal = alt.Chart(pd.DataFrame({"top": [target], "label": [f"Target {target * 100:g}%"]}))
    line = goal.mark_rule(color=style.TARGET, strokeDash=[6, 4], strokeWidth=2).encode(y="top:Q")
    label = goal.mark_text(color=style.TARGET, align="left", dx=6).encode(
        x=alt.value("width"), y="top:Q", text="label:N"
    )
    return alt.LayerChart(layer=[bars, line, label], height=style.HEIGHT)
