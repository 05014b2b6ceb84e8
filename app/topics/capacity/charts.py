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
    bars = (
        alt.Chart(frame)
        .mark_rect(opacity=0.8)
        .encode(
            x=style.time_axis("start"),
            x2="end:T",
            y=alt.Y("top:Q", title="Share of GPU-hours", axis=alt.Axis(format="%")),
            y2="bottom:Q",
            color=style.colours("use", _USES),
            tooltip=style.tooltip(
                day="Day", use="Use", share=("Share", ".1%"), gpu_hours=("GPU-hours", ",.0f")
            ),
        )
    )
    goal = style.target_line("top", target, f"Target {target * 100:g}%")
    return alt.LayerChart(layer=[bars, *goal], height=style.HEIGHT)
