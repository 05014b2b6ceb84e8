"""The weeks up to this one, with the changes made in them."""

from collections.abc import Mapping
from datetime import date
from functools import partial
from string import ascii_uppercase

from fleetgauge.analytics.review import Review, Week
from fleetgauge.analytics.review.rollouts import FleetChange
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Chart, Paragraph, Rows, Section, Table
from fleetgauge.app.document.cells import Cell
from fleetgauge.app.review.sections import NEEDS_RECORDS, on_basis
from fleetgauge.app.topics.reliability.charts import Step, steps_chart

_RATE = "Per 8K GPUs per day"
_NEEDS_WEEKS = Paragraph("A trend needs two weeks; ingest the records of earlier ones.")


def section(review: Review) -> Section:
    lettered = _lettered(review)
    marks = {letter: own[0].started_at.date() for letter, own in lettered.items()}
    blocks: list[Block] = []
    for basis in review.this_week.by_basis:
        blocks += _of_basis(review, basis, marks)
    goodput = {
        week: _step(own, own.goodput, own.goodput_low, own.goodput_high)
        for week, figures in review.trend.items()
        if (own := figures.goodput)
    }
    target = next((f.target for f in review.headline if f.name == "goodput"), None)
    blocks += _share("Goodput", "Goodput by week", goodput, target, marks)
    if not blocks:
        return Section("Trend", [_NEEDS_WEEKS if review.headline else NEEDS_RECORDS])
    key = (
        "A band is the rate's 95% interval or goodput's range, and a dashed step is a partial week."
    )
    if lettered:
        rows: list[list[Cell]] = [
            [letter, cells.when(each.started_at), _name(each), _reach(each)]
            for letter, own in lettered.items()
            for each in own
        ]
        blocks.append(Table("Changes marked", ("Mark", "Began (UTC)", "Change", "Nodes"), rows))
    else:
        key += " No change began in these weeks; ingest a `changes` table to mark yours here."
    return Section("Trend", [*blocks, Paragraph(key, "note")])


def _of_basis(review: Review, basis: str | None, marks: Mapping[str, date]) -> list[Chart]:
    weeks = {
        week: own
        for week, figures in review.trend.items()
        if (own := figures.by_basis.get(basis)) and own.per_8k_per_day is not None
    }
    if len(weeks) < 2:
        return []
    this = review.this_week.by_basis[basis]
    title = on_basis(review, basis, "Interruption rate by week")
    rows: Rows = (
        {
            "Week": str(week),
            "Days": cells.whole(own.days),
            f"GPU-hours {wording.BASES[basis]}": cells.whole(own.gpu_hours),
            "Interruptions": cells.whole(own.interruptions),
            _RATE: cells.rate(own.per_8k_per_day),
            "95% interval": cells.span(cells.rate, own.per_8k_low, own.per_8k_high),
        }
        for week, own in weeks.items()
    )
    rates = [_step(w, w.per_8k_per_day or 0, w.per_8k_low, w.per_8k_high) for w in weeks.values()]
    draw = partial(steps_chart, rates, _RATE, this.target_per_8k_per_day, marks, height=190)
    up = {week: _step(w, w.availability) for week, w in weeks.items() if w.availability is not None}
    up_title = on_basis(review, basis, "Availability by week")
    return [
        Chart(title, draw, Table.of(title, rows)),
        *_share("Availability", up_title, up, this.target_availability, marks),
    ]


def _step(
    week: wording.Observed, value: float, low: float | None = None, high: float | None = None
) -> Step:
    days = week.observed_from, week.observed_to
    return Step(*days, value, low, high, is_partial=(days[1] - days[0]).days < 7)


def _share(
    name: str,
    title: str,
    weeks: Mapping[Week, Step],
    target: float | None,
    marks: Mapping[str, date],
) -> list[Chart]:
    if len(weeks) < 2:
        return []
    rows: Rows = (
        {
            "Week": str(week),
            "Days": cells.whole((step.after_day - step.first_day).days),
            name: cells.percent(step.value),
            "Range": "" if step.low is None else cells.span(cells.percent, step.low, step.high),
        }
        for week, step in weeks.items()
    )
    draw = partial(steps_chart, [*weeks.values()], name, target, marks, is_share=True, height=130)
    return [Chart(title, draw, Table.of(title, rows))]


def _lettered(review: Review) -> dict[str, list[FleetChange]]:
    """Changes too close for a letter each share one, so there are never more than letters."""
    mondays = [week.monday for week, own in review.trend.items() if own.by_basis or own.goodput]
    if not mondays:
        return {}
    apart = (review.week.end - mondays[0]).days / len(ascii_uppercase)
    groups: list[list[FleetChange]] = []
    for change in review.changes:
        day = change.started_at.date()
        if groups and (day - groups[-1][0].started_at.date()).days <= apart:
            groups[-1].append(change)
        elif day >= mondays[0]:
            groups.append([change])
    return dict(zip(ascii_uppercase, groups, strict=False))


def _name(change: FleetChange) -> str:
    subject = change.subject
    if subject.is_change:
        return subject.name
    return f"{subject.name} from {subject.baseline} to {subject.candidate}"


def _reach(change: FleetChange) -> Cell:
    return "all" if change.nodes is None else cells.whole(change.nodes)
