"""What all charts share, on the dashboard and in the review."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["alt", "pd"]


class _ImportedOnUse:
    """Altair and pandas take a second to load, and a command draws no chart."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self._module), name)


if TYPE_CHECKING:
    import altair as alt
    import pandas as pd
else:
    alt, pd = _ImportedOnUse("altair"), _ImportedOnUse("pandas")

# Okabe and Ito's colours, made for colour-blind eyes.
MEASURED = "#0072B2"
TARGET = "#D55E00"
NEUTRAL = "#8C8C8C"
OWNERS = {"vendor": MEASURED, "operator": "#009E73", "facility": "#E69F00", "unknown": NEUTRAL}
HEIGHT = 300
PICK = "pick"
INK = "currentColor"
"""That of the text around the chart, on light or dark."""

# Each has a contrast of 3:1 on white and on the dark theme, and they stay apart without any one
# kind of cone. Thirteen are too many to tell by colour alone, so a chart also names them.
CLASSES = {
    "nvlink": "#1497F7",
    "nvswitch": "#4369F4",
    "hbm": "#C4015E",
    "host_memory": "#C672B7",
    "gpu": "#ED6870",
    "sdc": "#9E36A7",
    "network": "#5D9C76",
    "storage": "#5C7706",
    "power": "#9A9907",
    "cooling": "#337068",
    "host": "#94764C",
    "software": "#765D83",
    "unattributed": NEUTRAL,
}
SITE_CLASS = "#B5651D"
"""Shared by the classes that a site adds in its catalogue."""


def class_colour(failure_class: str) -> str:
    return CLASSES.get(failure_class, SITE_CLASS)


def class_scale(present: Iterable[str]) -> alt.Scale:
    """Each class keeps its colour, whichever others are there. A legend lists only those given."""
    names = list(dict.fromkeys(present))
    return alt.Scale(domain=names, range=[class_colour(name) for name in names])


def in_utc(times: pd.Series[pd.Timestamp]) -> pd.Series[str]:
    """A browser would read a time with no zone as its own local time."""
    return times.dt.strftime("%Y-%m-%dT%H:%M:%SZ")


def time_axis(field: str) -> alt.X:
    return alt.X(f"{field}:T", title=None, scale=alt.Scale(type="utc"), axis=alt.Axis(tickCount=8))


def pickable(marks: alt.Chart, *fields: str) -> alt.Chart:
    """On the dashboard, a click on one of these marks reports its fields."""
    chart: alt.Chart = marks.add_params(
        alt.selection_point(PICK, fields=list(fields), toggle=False)
    )
    return chart


def colours(field: str, by_value: Mapping[str, str]) -> alt.Color:
    scale = alt.Scale(domain=[*by_value], range=[*by_value.values()])
    return alt.Color(f"{field}:N", scale=scale, legend=alt.Legend(title=None, orient="top"))


def tooltip(**fields: str | tuple[str, str]) -> list[alt.Tooltip]:
    """Each field's title or, for a number, its title and its format."""
    return [
        alt.Tooltip(f"{name}:N", title=how)
        if isinstance(how, str)
        else alt.Tooltip(f"{name}:Q", title=how[0], format=how[1])
        for name, how in fields.items()
    ]


def target_line(field: str, value: float, label: str) -> list[alt.Chart]:
    """The layers of a dashed line across a chart, with its label in the right margin."""
    goal = alt.Chart(pd.DataFrame({field: [value], "label": [label]})).encode(y=f"{field}:Q")
    text = goal.mark_text(color=TARGET, align="left", dx=6)
    line = goal.mark_rule(color=TARGET, strokeDash=[6, 4])
    return [line, text.encode(x=alt.value("width"), text="label:N")]
