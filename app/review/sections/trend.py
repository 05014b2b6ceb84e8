"""The weeks up to this one, with the changes made in them."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import partial
from string import ascii_uppercase

import pandas as pd

from fleetgauge.analytics.review import Review, Week
from fleetgauge.analytics.review.rollouts import FleetChange
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Chart, Paragraph, Section, Table
from fleetgauge.app.document.cells import Cell, Span
from fleetgauge.app.review.charts import weekly_chart
from fleetgauge.app.review.sections import NEEDS_RECORDS, on_basis

_RATE = "Per 8K GPUs per day"
_NEEDS_WEEKS = Paragraph("A trend needs two weeks; ingest the records of earlier ones.")


def section(review: Review) -> Section:
    lettered = _lettered(review)
    marks = {letter: own[0].started_at.date() for letter, own in lettered.items()}
    blocks: list[Block] = []
    for basis in review.this_week.by_basis:
        blocks += _of_basis(review, basis, marks)
    goodput = {
        week: (own.observed_from, own.observed_to, own.goodput)
        for week, figures in review.trend.items()
        if (own := figures.goodput)
    }
    target = next((f.target for f in review.headline if f.name == "goodput"), None)
    ranges = [
        (own.goodput_low, own.goodput_high) for f in review.trend.values() if (own := f.goodput)
    ]
    blocks += _share("Goodput", "Goodput by week", goodput, target, marks, ranges)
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
    frame = pd.DataFrame(
        [
            (
                w.observed_from,
                w.observed_to,
                w.per_8k_per_day,
                w.per_8k_low,
                w.per_8k_high,
                w.days < 7,
            )
            for w in weeks.values()
        ],
        columns=["first", "after", "value", "low", "high", "is_partial"],
    )
    title = on_basis(review, basis, "Interruption rate by week")
    rows: list[list[Cell]] = [
        [
            str(week),
            *map(cells.whole, (own.days, own.gpu_hours, own.interruptions)),
            cells.rate(own.per_8k_per_day),
            Span(cells.rate(own.per_8k_low), cells.rate(own.per_8k_high)),
        ]
        for week, own in weeks.items()
    ]
    header = ("Week", "Days", f"GPU-hours {wording.BASES[basis]}", "Interruptions", _RATE)
    draw = partial(weekly_chart, frame, _RATE, target=this.target_per_8k_per_day, marks=marks)
    up = {
        week: (own.observed_from, own.observed_to, own.availability)
        for week, own in weeks.items()
        if own.availability is not None
    }
    up_title = on_basis(review, basis, "Availability by week")
    return [
        Chart(title, draw, Table(title, (*header, "95% interval"), rows)),
        *_share("Availability", up_title, up, this.target_availability, marks),
    ]


def _share(
    name: str,
    title: str,
    weeks: Mapping[Week, tuple[date, date, float]],
    target: float | None,
    marks: Mapping[str, date],
    ranges: Sequence[tuple[float, float]] = (),
) -> list[Chart]:
    if len(weeks) < 2:
        return []
    frame = pd.DataFrame(
        [(first, after, value, (after - first).days < 7) for first, after, value in weeks.values()],
        columns=["first", "after", "value", "is_partial"],
    )
    rows: list[list[Cell]] = [
        [str(week), cells.whole((after - first).days), cells.percent(value)]
        for week, (first, after, value) in weeks.items()
    ]
    header = ["Week", "Days", name]
    if ranges:
        frame["low"], frame["high"] = zip(*ranges, strict=True)
        header.append("Range")
        for row, ends in zip(rows, ranges, strict=True):
            row.append(Span(*map(cells.percent, ends)))
    draw = partial(weekly_chart, frame, name, target=target, marks=marks, is_share=True)
    return [Chart(title, draw, Table(title, header, rows))]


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
