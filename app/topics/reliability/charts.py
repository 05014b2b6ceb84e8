"""A figure over time, a figure by class, and the nodes that were down."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from fleetgauge.app.document import chart_style as style
from fleetgauge.app.document.cells import Number
from fleetgauge.app.document.chart_style import alt, pd

_MARK = "#444444"
_BAR_HEIGHT = 22


@dataclass(frozen=True)
class Step:
    """A figure over some days, with its interval or range if it has one."""

    first_day: date
    after_day: date
    value: float
    low: float | None = None
    high: float | None = None
    is_partial: bool = False


def steps_chart(
    steps: Sequence[Step],
    title: str,
    target: float | None,
    marks: Mapping[str, date] | None = None,
    *,
    is_share: bool = False,
    height: int = style.HEIGHT,
) -> alt.LayerChart:
    """A partial step is dashed, and `marks` are labelled lines. A click gives the step's days."""
    frame = pd.DataFrame(steps).astype({"low": float, "high": float})
    first, after = pd.to_datetime(frame["first_day"]), pd.to_datetime(frame["after_day"])
    frame = frame.assign(
        start=style.in_utc(first),
        end=style.in_utc(after),
        first_day=first.dt.strftime("%Y-%m-%d"),
        after_day=after.dt.strftime("%Y-%m-%d"),
    )
    mondays = pd.date_range(first.min(), after.max(), freq="W-MON")
    shown = mondays[:: -(len(mondays) // 15 + 1)][::-1]
    ticks = [alt.DateTime(year=d.year, month=d.month, date=d.day, utc=True) for d in shown]
    when: dict[str, Any] = {"values": ticks} if len(ticks) > 1 else {"tickCount": "day"}
    spec = ".2%" if is_share else ",.2f"
    spans = alt.Chart(frame).encode(
        x=style.time_axis("start").axis(format="%b %-d", labelFlush=False, **when),
        x2="end:T",
        tooltip=style.tooltip(
            first_day="From", value=(title, spec), low=("Low", spec), high=("High", spec)
        ),
    )
    scale = alt.Scale(domain=_limits(frame, target, is_share=is_share), nice=False)
    y = alt.Y("value:Q", title=title, scale=scale).axis(
        format="%" if is_share else ",~r", tickCount=5
    )
    dashes = alt.condition("datum.is_partial", alt.value([3, 2]), alt.value([1, 0]))
    band = spans.mark_rect(color=style.MEASURED, opacity=0.2, clip=True)
    layers = [
        spans.mark_rule(color=style.MEASURED, strokeWidth=3).encode(y=y, strokeDash=dashes),
        band.encode(y="low:Q", y2="high:Q"),
    ]
    if target is not None:
        label = f"Target {target * 100:.4g}%" if is_share else f"Target {target:g}"
        layers += style.target_line("value", target, label)
    if marks:
        days = style.in_utc(pd.to_datetime(pd.Series(list(marks.values()))))
        marked = alt.Chart(pd.DataFrame({"start": days, "label": list(marks)})).encode(x="start:T")
        text = marked.mark_text(color=_MARK, fontWeight="bold", dy=-8)
        layers.append(marked.mark_rule(color=_MARK, strokeDash=[2, 3]))
        layers.append(text.encode(y=alt.value(0), text="label:N"))
    # All of a step's height takes a click, as its line is thin.
    columns = spans.mark_rect(fillOpacity=0, cursor="pointer")
    layers.append(style.pickable(columns, "first_day", "after_day"))
    return alt.LayerChart(layer=layers, height=height)


def _limits(steps: pd.DataFrame, target: float | None, *, is_share: bool) -> list[float]:
    values = [*steps["value"], *filter(None, [target])]
    if is_share:
        values += [*steps["low"].dropna(), *steps["high"].dropna()]
        margin = max(0.15 * (max(values) - min(values)), 0.001)
        return [max(min(values) - margin, 0), max(min(max(values) + margin, 1), *values)]
    # A step with little exposure has a band so tall that it would flatten all the rest.
    tallest = 1.5 * max(*values, steps["high"].median())
    return [0, 1.05 * max(*values, min(steps["high"].max(), tallest))]


def bars_chart(
    bars: Mapping[str, Number], title: str, *, of_classes: bool = True
) -> alt.LayerChart:
    """A bar for each name, in the order given, with its figure's text. A click gives the `name`."""
    frame = pd.DataFrame(
        {"name": n, "value": bar.value or 0, "label": bar.text} for n, bar in bars.items()
    )
    low, high = min(0, frame["value"].min()), max(0, frame["value"].max())
    room = (0.08 + 0.008 * frame["label"].str.len().max()) * (high - low) or 1
    is_share = all(bar.unit == "fraction" for bar in bars.values())
    rows = alt.Chart(frame).encode(
        x=alt.X("value:Q", title=title)
        .scale(domain=[low - room * (low < 0), high + room], nice=False)
        .axis(tickCount=6, format="~%" if is_share else ",~r"),
        y=alt.Y("name:N", sort=list(bars), title=None).axis(ticks=False, labelOverlap=False),
        tooltip=style.tooltip(name="Class" if of_classes else "Name", label=title),
    )
    colour = alt.Color("name:N", scale=style.class_scale(bars), legend=None)
    marks = rows.mark_bar(cursor="pointer", color=style.MEASURED)
    labels = rows.mark_text(
        align=alt.expr("datum.value < 0 ? 'right' : 'left'"),
        dx=alt.expr("datum.value < 0 ? -4 : 4"),
        color=style.INK,
    ).encode(text="label:N")
    marks = style.pickable(marks.encode(color=colour) if of_classes else marks, "name")
    return alt.LayerChart(layer=[labels, marks], height=alt.Step(_BAR_HEIGHT))


def nodes_down_chart(steps: pd.DataFrame) -> alt.Chart:
    last = steps.tail(1)
    corners = pd.concat([steps, last.assign(started_at=last["ended_at"])])
    frame = corners[["nodes_down"]].assign(
        at=style.in_utc(corners["started_at"]),
        since=corners["started_at"].dt.strftime("%Y-%m-%d %H:%M"),
    )
    area = alt.Chart(frame, height=200).mark_area(
        interpolate="step-after", color=style.MEASURED, opacity=0.7
    )
    chart: alt.Chart = area.encode(
        x=style.time_axis("at"),
        y=alt.Y("nodes_down:Q", title="Nodes down", axis=alt.Axis(tickMinStep=1, format=",d")),
        tooltip=style.tooltip(since="From (UTC)", nodes_down=("Nodes down", ",")),
    )
    return chart
