"""The charts of the performance topics."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from fleetgauge.app import wording
from fleetgauge.app.document import chart_style as style
from fleetgauge.app.document.chart_style import alt, pd

if TYPE_CHECKING:
    from fleetgauge.analytics.performance.cooling import CoolingRate
    from fleetgauge.analytics.performance.network import Flaps
    from fleetgauge.analytics.performance.throughput import VersionChange

_SPEED_STEP = 0.02
_MOST_CHANGES = 15


def benchmark_speeds(counts: Sequence[dict[str, object]]) -> alt.Chart:
    """The scale is a square root, so that one slow run shows beside hundreds of good ones."""
    frame = pd.DataFrame(counts)
    # Bars of both verdicts in one step would hide each other, so the slow ones are narrower.
    inset = (frame["verdict"] == "slow") * _SPEED_STEP / 5 + _SPEED_STEP / 20
    frame = frame.assign(
        low=frame["speed_ratio"] + inset, high=frame["speed_ratio"] + _SPEED_STEP - inset, floor=0
    )
    chart: alt.Chart = (
        alt.Chart(frame, height=style.HEIGHT)
        .mark_rect()
        .encode(
            x=alt.X("low:Q", title="Speed against peers", axis=alt.Axis(format="%")),
            x2="high:Q",
            y=alt.Y("runs:Q", title="Runs (square-root scale)", scale=alt.Scale(type="sqrt")),
            y2="floor:Q",
            color=style.colours("verdict", {"normal": style.MEASURED, "slow": style.TARGET}),
            tooltip=style.tooltip(
                speed_ratio=("From", ".0%"), verdict="Verdict", runs=("Runs", ",")
            ),
        )
    )
    return chart


def flaps_and_stops(tiers: Sequence[Flaps]) -> alt.Chart:
    """For each tier, the flaps that a stop followed beside those that chance gives."""
    frame = pd.DataFrame(
        {"tier": wording.group(each.tier), "kind": kind, "flaps": flaps}
        for each in tiers
        for kind, flaps in (("Seen", each.followed_by_a_stop), ("By chance", each.by_chance))
    )
    kinds = {"Seen": style.MEASURED, "By chance": style.NEUTRAL}
    chart: alt.Chart = (
        alt.Chart(frame, height=style.HEIGHT)
        .mark_bar()
        .encode(
            x=alt.X("flaps:Q", title="Flaps followed by a stop"),
            y=alt.Y("tier:N", sort=None, title=None),
            yOffset=alt.YOffset("kind:N", sort=[*kinds]),
            color=style.colours("kind", kinds),
            tooltip=["tier:N", "kind:N", alt.Tooltip("flaps:Q", format=",.1f")],
        )
    )
    return chart


def rates_by_cooling(rates: Sequence[CoolingRate]) -> alt.LayerChart:
    has_bases = len({each.basis for each in rates}) > 1
    frame = pd.DataFrame(
        {
            "label": f"{each.platform or 'all platforms'}: {each.cooling}"
            + (f" ({each.basis})" if has_bases else ""),
            "estimate": each.per_8k_per_day,
            "low": each.per_8k_low,
            "high": each.per_8k_high,
        }
        for each in rates
    )
    rows = alt.Chart(frame).encode(color=alt.value(style.MEASURED))
    return _intervals(rows, "Incidents per 8K GPUs per day, with 95% intervals", ".2f")


def version_changes(changes: Sequence[VersionChange]) -> alt.LayerChart:
    frame = pd.DataFrame(
        {
            "label": f"{each.component} {each.baseline} → {each.candidate}, {each.platform}",
            "estimate": each.speed.ratio - 1,
            "low": (each.speed.low or each.speed.ratio) - 1,
            "high": (each.speed.high or each.speed.ratio) - 1,
            "verdict": each.verdict,
        }
        for each in changes[:_MOST_CHANGES]
    )
    verdicts = {"slower": style.TARGET, "faster": style.MEASURED, "undecided": style.NEUTRAL}
    rows = alt.Chart(frame).encode(color=style.colours("verdict", verdicts))
    return _intervals(rows, "Change of speed per GPU, with its 95% interval", "+.2~%")


def _intervals(rows: alt.Chart, title: str, spec: str) -> alt.LayerChart:
    """For each `label`, its `estimate` on a line from `low` to `high`, and a rule at zero."""
    rows = rows.encode(
        y=alt.Y("label:N", sort=None, title=None, axis=alt.Axis(labelLimit=400)),
        tooltip=[alt.Tooltip(f"{name}:Q", format=spec) for name in ("estimate", "low", "high")],
    )
    x = alt.X("low:Q", axis=alt.Axis(format=spec, title=title))
    layers = [
        rows.mark_rule(strokeWidth=2).encode(x=x, x2="high:Q"),
        rows.mark_circle(size=80, opacity=1).encode(x="estimate:Q"),
        alt.Chart(pd.DataFrame({"zero": [0]})).mark_rule(color=style.NEUTRAL).encode(x="zero:Q"),
    ]
    return alt.LayerChart(layer=layers).properties(height=alt.Step(30))
