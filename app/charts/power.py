"""The chart of power and cooling."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from fleetgauge.analytics.performance.cooling import CoolingRate
from fleetgauge.app.document import chart_style as style


def cooling_chart(rates: Sequence[CoolingRate]) -> alt.LayerChart:
    """Each kind of cooling's rate of incidents, with its interval."""
    has_bases = len({each.basis for each in rates}) > 1
    frame = pd.DataFrame(
        {
            "group": f"{each.platform or 'all platforms'}: {each.cooling}"
            + (f" ({each.basis})" if has_bases else ""),
            "rate": each.per_8k_per_day,
            "low": each.per_8k_low,
            "high": each.per_8k_high,
            "incidents": each.incidents,
        }
        for each in rates
    )
    base = alt.Chart(frame).encode(
        y=alt.Y("group:N", title=None, sort=None, axis=alt.Axis(labelLimit=300)),
        tooltip=[
            alt.Tooltip("group:N", title="Cooling"),
            alt.Tooltip("rate:Q", title="Per 8K per day", format=".2f"),
            alt.Tooltip("incidents:Q", title="Incidents", format=","),
        ],
    )
    title = "Incidents per 8K GPUs per day, with 95% intervals"
    intervals = base.mark_rule(color=style.MEASURED, strokeWidth=2).encode(
        x=alt.X("low:Q", title=title), x2="high:Q"
    )
    points = base.mark_circle(color=style.MEASURED, size=90, opacity=1).encode(x="rate:Q")
    return alt.LayerChart(layer=[intervals, points], height=80 + 35 * len(rates))
