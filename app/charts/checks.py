"""How the runs of benchmarks lie around their baselines."""

import altair as alt
import pandas as pd

from fleetgauge.app.document import chart_style as style

_STEP = 0.02


def speed_chart(counts: list[dict[str, object]]) -> alt.Chart:
    """The scale is a square root, so that one slow run shows beside hundreds of good ones."""
    frame = pd.DataFrame(counts)
    # Bars of both verdicts in one step would hide each other, so the slow ones are narrower.
    inset = (frame["verdict"] == "slow") * _STEP / 5 + _STEP / 20
    frame = frame.assign(
        low=frame["speed_ratio"] + inset, high=frame["speed_ratio"] + _STEP - inset, floor=0
    )
    colours = alt.Scale(domain=["normal", "slow"], range=[style.MEASURED, style.TARGET])
    chart: alt.Chart = (
        alt.Chart(frame, height=style.HEIGHT)
        .mark_rect()
        .encode(
            x=alt.X("low:Q", title="Speed against peers", axis=alt.Axis(format="%")),
            x2="high:Q",
            y=alt.Y("runs:Q", title="Runs (square-root scale)", scale=alt.Scale(type="sqrt")),
            y2="floor:Q",
            color=alt.Color("verdict:N", title=None, scale=colours),
            tooltip=[
                alt.Tooltip("speed_ratio:Q", title="From", format=".0%"),
                alt.Tooltip("verdict:N", title="Verdict"),
                alt.Tooltip("runs:Q", title="Runs", format=","),
            ],
        )
    )
    return chart
