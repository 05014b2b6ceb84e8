"""What changed, and which classes are behind the rate?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from fleetgauge.analytics import Group, Reliability
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Chart, Paragraph, Pick, SideBySide, Verdict
from fleetgauge.app.document.cells import Number
from fleetgauge.app.document.chart_style import pd
from fleetgauge.app.topics.reliability import charts

if TYPE_CHECKING:
    from fleetgauge.analytics.rates.lasting import LastingChange
    from fleetgauge.analytics.rates.recent import RecentChange, Week


def blocks(
    rates: Reliability,
    level: LastingChange | None,
    recent: RecentChange | None,
    periods: pd.DataFrame,
    grain: str,
) -> list[Block]:
    """A click gives the basis, `first_day` and `after_day`, and may give a class as `name`."""
    said: list[Block] = [Verdict(lasting(level))] if level else []
    own = periods[periods["basis"] == rates.basis].dropna(subset="per_8k_per_day")
    columns = ["observed_from", "observed_to", "per_8k_per_day", "per_8k_low", "per_8k_high"]
    steps = [charts.Step(*row) for row in own[columns].itertuples(index=False)]
    trend: Block = Chart(
        "",
        lambda: charts.steps_chart(steps, "Per 8K GPUs per day", rates.target_per_8k_per_day),
        note=f"By {grain}, with 95% intervals. Click a {grain} for its interruptions.",
        pick={"basis": rates.basis},
    )
    if not steps:
        trend = Paragraph(f"No {grain} has enough GPU-hours for a rate of its own.", "note")
    if recent is None:
        needs = "It takes two weeks of sound records to compare one week with the last."
        return [*said, Paragraph(needs, "note"), trend]
    both: Pick = {"first_day": recent.before.from_day, "after_day": recent.latest.to_day}
    moved = {each.failure_class: cells.signed(each.per_8k_change) for each in recent.drivers}
    drivers = Chart(
        "",
        lambda: charts.bars_chart(moved, "Change per 8K GPUs per day"),
        note="Each class's part of the last seven days' change.",
        pick={"basis": rates.basis, **both},
    )
    said += [Verdict(answer(recent)), Paragraph(evidence(recent), "note")]
    return [*said, SideBySide([[trend], [drivers] if recent.drivers else []], [3, 2])]


def cause_blocks(
    rates: Reliability, classes: Sequence[Group], owners: Mapping[str, str]
) -> list[Block]:
    """A click gives the basis, and a class as `name`."""
    if not rates.interruptions:
        return [Paragraph("There is no interruption to explain.", "note")]
    own = [group for group in classes if group.basis == rates.basis]
    bars = {
        str(g.name): Number(
            g.interruptions, f"{g.interruptions:,} ({g.share:.1%}), {owners[str(g.name)]}"
        )
        for g in own
    }
    by_owner = ", ".join(f"{owner} {count:,}" for owner, count in rates.by_owner.items())
    return [
        Verdict(
            f"The largest class is {own[0].name}, with {wording.percent(own[0].share, 0)} of the "
            f"interruptions. By owner: {by_owner}."
        ),
        Chart(
            "",
            lambda: charts.bars_chart(bars, "Interruptions"),
            note="Click a class for its interruptions.",
            pick={"basis": rates.basis},
        ),
    ]


def answer(found: RecentChange) -> str:
    before, latest = (wording.rate(week.per_8k_per_day) for week in (found.before, found.latest))
    moved = f"from {before} to {latest} per 8K GPUs per day"
    if found.change.direction not in ("rose", "fell"):
        return f"In the last seven days the rate went {moved}, which is within the noise."
    driver = found.drivers[0 if found.change.direction == "rose" else -1]
    return (
        f"In the last seven days the rate {found.change.direction} {moved}, by more than noise. "
        f"{driver.failure_class} moved most, from {driver.before:,} to {driver.latest:,}."
    )


def lasting(found: LastingChange) -> str:
    before, after = map(wording.rate, (found.before_per_8k_per_day, found.after_per_8k_per_day))
    moved = f"from {before} to {after} per 8K GPUs per day"
    if found.is_gradual:
        verb = "risen" if found.direction == "rose" else "fallen"
        return f"Incidents have {verb} steadily since {found.since}, {moved}."
    return f"Incidents {found.direction} around {found.since}, {moved}, and that has lasted."


def evidence(found: RecentChange) -> str:
    text = f"{_week(found.latest)}, against {_week(found.before)}."
    change = found.change
    if change.ratio is None or change.high is None:
        return text
    limits = cells.ratio_span(change.low, change.high).text
    return f"{text} The ratio of the rates is {wording.rate(change.ratio)} (95%: {limits})."


def _week(week: Week) -> str:
    return (
        f"{wording.counted(week.interruptions, 'interruption')} in {wording.whole(week.gpu_hours)} "
        f"GPU-hours from {wording.through(week.from_day, week.to_day)}"
    )
