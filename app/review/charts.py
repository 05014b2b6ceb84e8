"""The charts of the weekly review."""

from collections.abc import Mapping
from datetime import date

import altair as alt
import pandas as pd

from fleetgauge.app.document import chart_style as style

_MARK = "#444444"


def weekly_chart(
    weeks: pd.DataFrame,
    title: str,
    *,
    target: float | None,
    marks: Mapping[str, date],
    is_share: bool = False,
) -> alt.LayerChart:
    """A `value` for each week from `first` to `after`, within `low` and `high` where it has them.

    A week with `is_partial` is dashed. `marks` are labelled lines, such as for changes.
    """
    frame = weeks.assign(
        first=style.in_utc(pd.to_datetime(weeks["first"])),
        after=style.in_utc(pd.to_datetime(weeks["after"])),
    )
    mondays = pd.date_range(weeks["first"].min(), weeks["after"].max(), freq="W-MON")
    ticks = mondays[:: -(len(mondays) // 15 + 1)][::-1].as_unit("ms").astype("int64").tolist()
    axis = (
        alt.Axis(format="%b %-d", values=ticks, labelFlush=False)
        if len(ticks) > 1
        else alt.Axis(format="%b %-d")
    )
    if len(ticks) <= 1:
        axis["tickCount"] = "day"
    spans = alt.Chart(frame).encode(
        x=alt.X("first:T", title=None, scale=alt.Scale(type="utc"), axis=axis), x2="after:T"
    )
    values = [*weeks["value"], *filter(None, [target])]
    if is_share:
        values += [*weeks.get("low", ()), *weeks.get("high", ())]
        margin = max(0.15 * (max(values) - min(values)), 0.001)
        limits = [max(min(values) - margin, 0), max(min(max(values) + margin, 1), *values)]
    else:
        # A week with little exposure has a band so tall that it would flatten all the rest.
        tallest = 1.5 * max(*values, weeks["high"].median())
        limits = [0, 1.05 * max(*values, min(weeks["high"].max(), tallest))]
    y = alt.Y(
        "value:Q",
        title=title,
        scale=alt.Scale(domain=limits, nice=False),
        axis=alt.Axis(format="%" if is_share else ",~r", tickCount=5),
    )
    dashes = alt.condition("datum.is_partial", alt.value([3, 2]), alt.value([1, 0]))
    layers = [spans.mark_rule(color=style.MEASURED, strokeWidth=3).encode(y=y, strokeDash=dashes)]
    if "low" in weeks:
        band = spans.mark_rect(color=style.MEASURED, opacity=0.18, clip=True)
        layers.append(band.encode(y="low:Q", y2="high:Q"))
    if target is not None:
        label = f"Target {target * 100:.4g}%" if is_share else f"Target {target:g}"
        goal = alt.Chart(pd.DataFrame({"value": [target], "label": [label]})).encode(y="value:Q")
        layers.append(goal.mark_rule(color=style.TARGET, strokeDash=[6, 4]))
        text = goal.mark_text(color=style.TARGET, align="left", dx=6)
        layers.append(text.encode(x=alt.value("width"), text="label:N"))
    if marks:
        days = style.in_utc(pd.to_datetime(pd.Series(list(marks.values()))))
        marked = alt.Chart(pd.DataFrame({"first": days, "label": list(marks)})).encode(x="first:T")
        layers.append(marked.mark_rule(color=_MARK, strokeDash=[2, 3]))
        text = marked.mark_text(color=_MARK, fontWeight="bold", dy=-8)
        layers.append(text.encode(y=alt.value(0), text="label:N"))
    return alt.LayerChart(layer=layers, height=130 if is_share else 190)


def class_bars(values: Mapping[str, float], title: str, number_format: str) -> alt.LayerChart:
    """A bar for each class, to either side of zero, in the order given."""
    frame = pd.DataFrame({"name": list(values), "value": list(values.values())})
    low, high = min(0, *values.values()), max(0, *values.values())
    room = 0.12 * (high - low) or 1
    scale = alt.Scale(domain=[low - room * (low < 0), high + room], nice=False)
    rows = alt.Chart(frame).encode(
        x=alt.X("value:Q", title=title, scale=scale, axis=alt.Axis(tickCount=7)),
        y=alt.Y("name:N", sort=list(values), title=None, axis=alt.Axis(ticks=False, domain=False)),
    )
    colour = alt.Color("name:N", scale=style.class_scale(values), legend=None)
    labels = rows.mark_text(
        align=alt.expr("datum.value < 0 ? 'right' : 'left'"),
        dx=alt.expr("datum.value < 0 ? -4 : 4"),
    ).encode(text=alt.Text("value:Q", format=number_format))
    layers = [rows.mark_bar().encode(color=colour), labels]
    return alt.LayerChart(layer=layers, height=19 * len(values) + 4)
