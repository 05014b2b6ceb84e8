"""Which classes moved the rate, and which make up the gap to the target?"""

from fleetgauge.analytics.review import Review
from fleetgauge.analytics.review.drivers import Driver
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Chart, Paragraph, Section, Table
from fleetgauge.app.document.cells import Cell
from fleetgauge.app.review.sections import NEEDS_RECORDS, on_basis
from fleetgauge.app.topics.reliability.charts import bars_chart

_TITLE = "Failure classes"
_UNIT = "interruptions per 8K GPUs per day"
_COLUMNS = (
    ("This week", "interruptions", cells.whole),
    ("Last week", "last_interruptions", cells.whole),
    ("Per 8K GPUs per day", "rate", cells.rate),
    ("Change in the rate", "change", cells.signed),
    ("Part of the gap to target", "gap", cells.rate),
)


def section(review: Review) -> Section:
    if not any(own.gpu_hours for own in review.this_week.by_basis.values()):
        return Section(_TITLE, [NEEDS_RECORDS])
    blocks: list[Block] = []
    for basis in review.this_week.by_basis:
        if own := [driver for driver in review.drivers if driver.basis == basis]:
            blocks += [_chart(review, own), _table(review, own)]
    if not blocks:
        return Section(_TITLE, [Paragraph("There was no interruption to explain.")])
    note = "The parts sum to their totals exactly, before rounding."
    if any(driver.gap for driver in review.drivers):
        note += (
            " A class's part of the gap is what it would shed if all were cut by the same "
            "fraction to meet the target."
        )
    if any(f.name == "per_8k_per_day" and f.verdict == "noise" for f in review.headline):
        note += " Where the whole change is within noise, a class's part of it may be chance too."
    return Section(_TITLE, [*blocks, Paragraph(note, "note")])


def _chart(review: Review, drivers: list[Driver]) -> Chart:
    moved = sorted((d for d in drivers if round(d.change or 0, 2)), key=lambda d: -(d.change or 0))
    if moved:
        title, axis = "What moved the rate", f"Change in {_UNIT}"
        bars = {driver.failure_class: cells.signed(driver.change) for driver in moved}
    else:
        title, axis = "The rate by class", f"Rate, in {_UNIT}"
        bars = {driver.failure_class: cells.rate(driver.rate) for driver in drivers}
    return Chart(on_basis(review, drivers[0].basis, title), lambda: bars_chart(bars, axis))


def _table(review: Review, drivers: list[Driver]) -> Table:
    columns = [column for column in _COLUMNS if getattr(drivers[0], column[1]) is not None]
    rows: list[list[Cell]] = [
        [driver.failure_class, *(show(getattr(driver, name)) for _, name, show in columns)]
        for driver in drivers
    ]
    total = [show(sum(getattr(driver, name) for driver in drivers)) for _, name, show in columns]
    title = on_basis(review, drivers[0].basis, "Interruptions by class")
    return Table(title, ("Class", *(label for label, *_ in columns)), rows, ["All", *total])
