"""Survival curves, the failure rate by age, and the scorecard's ratios."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict

from fleetgauge.analytics.survival import Lives, Score, Weibull
from fleetgauge.analytics.survival.results import DAYS_PER_YEAR
from fleetgauge.app import wording
from fleetgauge.app.document import chart_style as style
from fleetgauge.app.document.chart_style import alt, pd

GROUP_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#8C8C8C")
_VERDICTS = {"worse": style.TARGET, "undecided": style.NEUTRAL, "better": style.MEASURED}


def _age_unit(oldest_days: float) -> tuple[float, str]:
    return (DAYS_PER_YEAR, "years") if oldest_days > 2 * DAYS_PER_YEAR else (1.0, "days")


def curves_chart(groups: Sequence[Lives], by: str | None, clock: str) -> alt.LayerChart:
    """Kaplan-Meier steps, each within its 95% band."""
    days, unit = _age_unit(max(lives.curve.to_days for lives in groups))
    frame = pd.DataFrame(
        asdict(point) | {"group": wording.group(lives.group), "age": point.age_days / days}
        for lives in groups
        for point in lives.curve.points
    )
    colours = alt.Scale(domain=[wording.group(g.group) for g in groups], range=list(GROUP_COLOURS))
    base = alt.Chart(frame).encode(
        x=alt.X("age:Q", title=f"{clock} ({unit})"),
        color=alt.Color(
            "group:N", scale=colours, legend=alt.Legend(title=by, symbolOpacity=1) if by else None
        ),
    )
    # The band of the last few units would flatten all the rest.
    floor = max(0.0, 1 - 1.25 * max(1 - frame["survival"].min(), 1 - frame["low"].median()))
    share = alt.Y(
        "low:Q",
        title="Share with no failure yet",
        axis=alt.Axis(format="~%"),
        scale=alt.Scale(domain=[floor, 1]),
    )
    band = base.mark_area(interpolate="step-after", opacity=0.18, clip=True).encode(
        y=share, y2="high:Q"
    )
    line = base.mark_line(interpolate="step-after").encode(
        y="survival:Q",
        tooltip=style.tooltip(
            group="Group",
            age=(unit.capitalize(), ",.1f"),
            survival=("No failure yet", ".2%"),
            at_risk=("At risk", ","),
        ),
    )
    return alt.LayerChart(layer=[band, line], height=style.HEIGHT + 40)


def hazard_chart(fit: Weibull, clock: str) -> alt.LayerChart:
    """The failure rate in each band of age, as seen and as the Weibull fit has it."""
    days, unit = _age_unit(fit.oldest_days)
    frame = pd.DataFrame(
        {
            "start": band.from_days / days,
            "end": band.to_days / days,
            "rate": 100 * DAYS_PER_YEAR * count / band.unit_days,
            "series": series,
        }
        for band in fit.bands
        for series, count in (("Seen", band.failures), ("Weibull fit", band.fitted_failures))
    )
    base = alt.Chart(frame).encode(
        x=alt.X("start:Q", title=f"{clock} ({unit})"),
        x2="end:Q",
        y=alt.Y("rate:Q", title="Failures per 100 unit-years"),
        color=style.colours("series", {"Seen": style.MEASURED, "Weibull fit": style.TARGET}),
        tooltip=style.tooltip(rate=("Per 100 unit-years", ",.2f")),
    )
    seen = base.transform_filter(alt.datum.series == "Seen").mark_rect(opacity=0.45)
    fitted = base.transform_filter(alt.datum.series != "Seen").mark_rule(strokeWidth=2.5)
    return alt.LayerChart(layer=[seen.encode(y2=alt.datum(0)), fitted], height=style.HEIGHT)


def ratios_chart(scores: Sequence[Score]) -> alt.LayerChart:
    """Each group's ratio and interval on a log scale, which has no place for a ratio of 0."""
    frame = pd.DataFrame(
        asdict(score.ratio) | {"group": wording.group(score.group), "verdict": score.verdict}
        for score in scores
        if score.ratio and score.ratio.value
    )
    base = alt.Chart(frame).encode(
        y=alt.Y("group:N", sort=None, title=None),
        color=style.colours("verdict", _VERDICTS).legend(None),
    )
    reach = max(2.0, 1.1 * frame["high"].max(), 1.1 / frame["low"].min())
    scale = alt.Scale(type="log", base=2, domain=[1 / reach, reach], nice=False)
    ranges = base.mark_rule(strokeWidth=2).encode(
        x=alt.X(
            "low:Q", scale=scale, title="Failure rate against the rest, at the same dates and ages"
        ),
        x2="high:Q",
    )
    points = base.mark_circle(size=90, opacity=1).encode(x="value:Q")
    even = alt.Chart(pd.DataFrame({"one": [1]})).mark_rule(color=style.NEUTRAL, strokeDash=[6, 4])
    return alt.LayerChart(
        layer=[even.encode(x="one:Q"), ranges, points], height=100 + 30 * len(frame)
    )
