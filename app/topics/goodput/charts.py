"""The charts of the goodput ledger."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from fleetgauge.analytics import Goodput, Loss
from fleetgauge.app.document import chart_style as style
from fleetgauge.app.document.chart_style import alt, pd
from fleetgauge.app.topics.goodput.sentences import BUCKETS

_BAR_HEIGHT = 28


def buckets_chart(total: Goodput) -> alt.LayerChart:
    """The share of each bucket but the productive one, largest first."""
    frame = pd.DataFrame(
        {
            "bucket": b.replace("_", " "),
            "share": share,
            "gpu_hours": total.gpu_hours[b],
            "meaning": BUCKETS[b],
        }
        for b, share in sorted(total.shares.items(), key=lambda item: -item[1])
        if share and b != "productive"
    )
    buckets = alt.Chart(frame).encode(
        y=alt.Y("bucket:N", sort=None, title=None),
        x=alt.X("share:Q", title="Share of all GPU-hours", axis=alt.Axis(format="%", tickCount=6)),
        tooltip=[
            alt.Tooltip("meaning:N", title="Time"),
            alt.Tooltip("gpu_hours:Q", title="GPU-hours", format=",.0f"),
        ],
    )
    labels = buckets.mark_text(align="left", dx=4, color=style.INK).encode(
        text=alt.Text("share:Q", format=".2%")
    )
    bars = buckets.mark_bar(color=style.MEASURED)
    return alt.LayerChart(layer=[bars, labels], height=alt.Step(_BAR_HEIGHT))


def goodput_chart(periods: Sequence[Goodput]) -> alt.LayerChart:
    """Goodput by day or week with its range, beside the target of that period's runs."""
    frame = pd.DataFrame(
        {"day": f"{period.name}T00:00:00Z", "from": period.name, "line": line, "share": share}
        for period in periods
        for line, share in (("Goodput", period.goodput), ("Target", period.target))
        if share is not None
    )
    colours = alt.Scale(domain=["Goodput", "Target"], range=[style.MEASURED, style.TARGET])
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
            color=alt.Color("line:N", scale=colours, title=None),
            tooltip=[
                alt.Tooltip("from:N", title="From"),
                alt.Tooltip("share:Q", title="Share", format=".2%"),
            ],
        )
    )
    return alt.LayerChart(layer=[band, lines], height=style.HEIGHT)


def losses_chart(classes: Sequence[Loss], owners: Mapping[str, str]) -> alt.Chart:
    frame = pd.DataFrame(asdict(loss) | {"owner": owners[loss.name]} for loss in classes)
    bars = (
        alt.Chart(frame, height=alt.Step(_BAR_HEIGHT))
        .mark_bar(cursor="pointer")
        .encode(
            y=alt.Y("name:N", sort=None, title=None),
            x=alt.X("gpu_hours_lost:Q", title="GPU-hours lost", axis=alt.Axis(tickCount=6)),
            color=alt.Color("name:N", scale=style.class_scale(frame["name"]), legend=None),
            tooltip=[
                alt.Tooltip("owner:N", title="Owner"),
                alt.Tooltip("interruptions:Q", title="Interruptions", format=","),
                alt.Tooltip("gpu_hours_lost:Q", title="GPU-hours lost", format=",.0f"),
            ],
        )
    )
    return style.pickable(bars, "name")
