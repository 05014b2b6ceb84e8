"""The charts of throughput and of the backend network."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from fleetgauge.analytics.performance.network import Flaps
from fleetgauge.analytics.performance.throughput import VersionChange
from fleetgauge.app.document import chart_style as style

_MOST_CHANGES = 15
_ROW_HEIGHT = 30


def changes_chart(changes: Sequence[VersionChange]) -> alt.LayerChart:
    """Each change of speed within its interval, against no change."""
    frame = pd.DataFrame(
        {
            "label": f"{each.component} {each.baseline} → {each.candidate}, {each.platform}",
            "change": each.speed.ratio - 1,
            "low": (each.speed.low or each.speed.ratio) - 1,
            "high": (each.speed.high or each.speed.ratio) - 1,
            "verdict": each.verdict,
        }
        for each in changes[:_MOST_CHANGES]
    )
    colours = {"slower": style.TARGET, "faster": style.MEASURED, "undecided": style.NEUTRAL}
    rows = alt.Chart(frame).encode(
        y=alt.Y("label:N", sort=None, title=None, axis=alt.Axis(labelLimit=400)),
        color=alt.Color(
            "verdict:N", title=None, scale=alt.Scale(domain=[*colours], range=[*colours.values()])
        ),
        tooltip=[alt.Tooltip(f"{name}:Q", format="+.1%") for name in ("change", "low", "high")],
    )
    axis = alt.Axis(format="+.2~%", title="Change of speed per GPU, with its 95% interval")
    return alt.LayerChart(
        layer=[
            rows.mark_rule(strokeWidth=2).encode(x=alt.X("low:Q", axis=axis), x2="high:Q"),
            rows.mark_circle(size=80, opacity=1).encode(x="change:Q"),
            alt.Chart(pd.DataFrame({"none": [0]}))
            .mark_rule(color=style.NEUTRAL)
            .encode(x="none:Q"),
        ]
    ).properties(height=alt.Step(_ROW_HEIGHT))


def coincidence_chart(tiers: Sequence[Flaps]) -> alt.Chart:
    """For each tier, the flaps that a stop followed beside those that chance gives."""
    frame = pd.DataFrame(
        {"tier": each.tier or "(unknown)", "kind": kind, "flaps": flaps}
        for each in tiers
        for kind, flaps in (("Seen", each.followed_by_a_stop), ("By chance", each.by_chance))
    )
    kinds = ["Seen", "By chance"]
    scale = alt.Scale(domain=kinds, range=[style.MEASURED, style.NEUTRAL])
    chart: alt.Chart = (
        alt.Chart(frame)
        .mark_bar()
        .encode(
            x=alt.X("flaps:Q", title="Flaps followed by a stop"),
            y=alt.Y("tier:N", sort=None, title=None),
            yOffset=alt.YOffset("kind:N", sort=kinds),
            color=alt.Color("kind:N", title=None, scale=scale),
            tooltip=["tier:N", "kind:N", alt.Tooltip("flaps:Q", format=",.1f")],
        )
        .properties(height=style.HEIGHT)
    )
    return chart
