"""The charts of interruptions and downtime."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from fleetgauge.analytics import Group
from fleetgauge.app.document import chart_style as style
from fleetgauge.app.document.chart_style import alt, pd

if TYPE_CHECKING:
    from fleetgauge.analytics.rates.recent import Driver

_RATE_TITLE = "Interruptions per 8K GPUs per day"


def rate_chart(periods: pd.DataFrame, target: float) -> alt.LayerChart:
    """The rate in each period as a step, within its 95% band, against the target."""
    known = periods.dropna(subset="per_8k_per_day")
    # A period with little exposure has a band so tall that it would flatten all the rest.
    tallest_shown = 1.5 * max(known["per_8k_per_day"].max(), known["per_8k_high"].median())
    top = 1.05 * max(min(known["per_8k_high"].max(), tallest_shown), target)
    frame = known[["interruptions", "gpu_hours", "per_8k_per_day", "per_8k_low", "per_8k_high"]]
    frame = frame.assign(
        start=style.in_utc(known["observed_from"]),
        end=style.in_utc(known["observed_to"]),
        first_day=known["observed_from"].dt.strftime("%Y-%m-%d"),
        after_day=known["observed_to"].dt.strftime("%Y-%m-%d"),
    )
    tooltip = [
        alt.Tooltip("first_day:N", title="From"),
        alt.Tooltip("per_8k_per_day:Q", title="Per 8K GPUs per day", format=".2f"),
        alt.Tooltip("per_8k_low:Q", title="95% low", format=".2f"),
        alt.Tooltip("per_8k_high:Q", title="95% high", format=".2f"),
        alt.Tooltip("interruptions:Q", title="Interruptions", format=","),
        alt.Tooltip("gpu_hours:Q", title="GPU-hours", format=",.0f"),
    ]
    spans = alt.Chart(frame).encode(x=style.time_axis("start"), x2="end:T", tooltip=tooltip)
    scale = alt.Scale(domain=[0, top], nice=False)
    band = spans.mark_rect(color=style.MEASURED, opacity=0.2, clip=True).encode(
        y=alt.Y("per_8k_low:Q", title=_RATE_TITLE, scale=scale), y2="per_8k_high:Q"
    )
    steps = spans.mark_rule(color=style.MEASURED, strokeWidth=2.5).encode(y="per_8k_per_day:Q")
    goal = alt.Chart(pd.DataFrame({"rate": [target], "label": [f"Target {target:g}"]}))
    line = goal.mark_rule(color=style.TARGET, strokeDash=[6, 4]).encode(y="rate:Q")
    label = goal.mark_text(color=style.TARGET, align="left", dx=6).encode(
        x=alt.value("width"), y="rate:Q", text="label:N"
    )
    # All of a period's height takes a click, as its step is thin.
    columns = style.pickable(
        spans.mark_rect(fillOpacity=0, cursor="pointer"), "first_day", "after_day"
    )
    return alt.LayerChart(layer=[band, steps, line, label, columns], height=style.HEIGHT)


def pareto_chart(classes: Sequence[Group], owners: Mapping[str, str]) -> alt.LayerChart:
    """Each class's interruptions, largest first, with its share and its owner."""
    frame = pd.DataFrame(
        asdict(group)
        | {"label": f"{group.interruptions:,} ({group.share:.1%}), {owners[str(group.name)]}"}
        for group in classes
    )
    room = alt.Scale(domain=[0, 1.2 * frame["interruptions"].max()])
    by_class = alt.Chart(frame).encode(
        y=alt.Y("name:N", sort=None, title=None, axis=alt.Axis(labelOverlap=False)),
        x=alt.X("interruptions:Q", title="Interruptions", scale=room, axis=_counts_axis()),
        tooltip=[
            alt.Tooltip("name:N", title="Class"),
            alt.Tooltip("per_8k_per_day:Q", title="Per 8K GPUs per day", format=".2f"),
            alt.Tooltip("per_8k_low:Q", title="95% low", format=".2f"),
            alt.Tooltip("per_8k_high:Q", title="95% high", format=".2f"),
            alt.Tooltip("cumulative_share:Q", title="Running total", format=".1%"),
        ],
    )
    bars = by_class.mark_bar(cursor="pointer").encode(
        color=alt.Color("name:N", scale=style.class_scale(frame["name"]), legend=None)
    )
    labels = by_class.mark_text(align="left", dx=5, color=style.INK).encode(text="label:N")
    return alt.LayerChart(layer=[style.pickable(bars, "name"), labels], height=alt.Step(24))


def drivers_chart(drivers: Sequence[Driver]) -> alt.Chart:
    frame = pd.DataFrame(map(asdict, drivers))
    bars = (
        alt.Chart(frame, height=style.HEIGHT)
        .mark_bar(cursor="pointer", height=alt.RelativeBandSize(min(len(frame) / 8, 1)))
        .encode(
            y=alt.Y("failure_class:N", sort=None, title=None, axis=alt.Axis(labelOverlap=False)),
            x=alt.X("per_8k_change:Q", title="Change per 8K GPUs per day").axis(tickCount=5),
            color=alt.Color(
                "failure_class:N", scale=style.class_scale(frame["failure_class"]), legend=None
            ),
            tooltip=[
                alt.Tooltip("failure_class:N", title="Class"),
                alt.Tooltip("before:Q", title="The seven days before", format=","),
                alt.Tooltip("latest:Q", title="The last seven days", format=","),
            ],
        )
    )
    return style.pickable(bars, "failure_class")


def nodes_down_chart(steps: pd.DataFrame) -> alt.Chart:
    last = steps.tail(1)
    corners = pd.concat([steps, last.assign(started_at=last["ended_at"])])
    frame = pd.DataFrame(
        {
            "at": style.in_utc(corners["started_at"]),
            "from": corners["started_at"].dt.strftime("%Y-%m-%d %H:%M"),
            "nodes_down": corners["nodes_down"],
        }
    )
    chart: alt.Chart = (
        alt.Chart(frame, height=200)
        .mark_area(interpolate="step-after", color=style.MEASURED, opacity=0.7)
        .encode(
            x=style.time_axis("at"),
            y=alt.Y("nodes_down:Q", title="Nodes down", axis=alt.Axis(tickMinStep=1, format=",d")),
            tooltip=[
                alt.Tooltip("from:N", title="From (UTC)"),
                alt.Tooltip("nodes_down:Q", title="Nodes down"),
            ],
        )
    )
    return chart


def _counts_axis() -> alt.Axis:
    return alt.Axis(tickMinStep=1, tickCount=6, format=",d")
