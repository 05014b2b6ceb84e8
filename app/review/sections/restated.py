"""What did we publish that no longer holds?"""

from fleetgauge.analytics.review import Review
from fleetgauge.analytics.review.restatements import Restated, Restatement
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Paragraph, Section, Table
from fleetgauge.app.document.cells import Cell
from fleetgauge.app.review.figure_names import FIGURES
from fleetgauge.app.topics.reliability.figures import Figure
from fleetgauge.app.wording import listed

_REASONS = {
    "added": "added",
    "dropped": "no longer counted",
    "reattributed": "attributed anew",
    "corrected": "corrected in overrides.csv",
}


def section(review: Review) -> Section:
    blocks: list[Block] = []
    for each in review.issue.restatements:
        has_bases = len({figure.basis for figure in each.figures} - {None}) > 1
        has_bases |= len(review.this_week.by_basis) > 1
        rows = [_row(figure, has_bases) for figure in each.figures]
        title = f"{each.week}, as published on {each.published_at:%Y-%m-%d}"
        blocks.append(Table(title, ("Figure", "Published", "Now", "Change"), rows))
        blocks.append(Paragraph(_why(each), "note"))
    if not blocks:
        checked = review.issue.weeks_checked
        text = (
            f"Nothing: the figures of {wording.counted(checked, 'earlier review')} still hold."
            if checked
            else "Nothing: no earlier review has been published from this workspace."
        )
        blocks.append(Paragraph(text))
    return Section("Restated", blocks)


def _row(figure: Restated, has_bases: bool) -> list[Cell]:
    # A later release may have published a figure that this one doesn't know.
    naming = FIGURES.get(figure.name, Figure(figure.name, cells.rate, cells.signed))
    label = f"{naming.full_label} {figure.part or ''}".strip()
    if has_bases and figure.basis:
        label += f" (GPUs {wording.BASES[figure.basis]})"
    change = cells.difference(figure.now, figure.published)
    return [
        label,
        *map(naming.write, (figure.published, figure.now)),
        cells.optional(naming.write_change, change),
    ]


def _why(restatement: Restatement) -> str:
    counts = [
        f"{wording.counted(restatement.reasons[reason], 'interruption')} {words}"
        for reason, words in _REASONS.items()
        if reason in restatement.reasons
    ]
    text = (
        f"Since then: {listed(counts)}."
        if counts
        else "The interruptions are the same; other records or the settings have changed."
    )
    return (
        f"The week had not ended when it was published. {text}"
        if restatement.was_unfinished
        else text
    )
