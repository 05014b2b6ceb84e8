"""What do we do?"""

from fleetgauge.analytics.review import Review
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Paragraph, Section, Table
from fleetgauge.app.document.cells import Cell, Word
from fleetgauge.app.review.sections import NEEDS_RECORDS, as_of_now
from fleetgauge.app.wording import hardware as hardware_wording


def section(review: Review) -> Section:
    if review.records_to is None and not review.actions:
        return Section("Actions", [NEEDS_RECORDS], as_of_now(review))
    answer = hardware_wording.actions_answer(review.actions)
    if review.blind_spots and not review.actions:
        answer = "None was found, but inputs are missing."
    blocks: list[Block] = [Paragraph(answer)]
    if shown := review.actions[: review.settings.most_rows]:
        rows: list[list[Cell]] = [
            [
                Word(f"{each.action} now", "bad") if each.is_urgent else each.action,
                *(each.node, each.cluster, each.reason),
                *map(cells.whole, hardware_wording.action_figures(each)),
            ]
            for each in shown
        ]
        title = f"The first {len(shown):,}" if len(shown) < len(review.actions) else ""
        note = (
            f"{hardware_wording.ACTION_UNITS} `fleetgauge actions` lists them all, with the "
            "evidence and the `scontrol` lines."
        )
        blocks += [Table(title, hardware_wording.ACTION_HEADER, rows), Paragraph(note, "note")]
    if review.blind_spots:
        blocks.append(Paragraph(" ".join(review.blind_spots), "note"))
    return Section("Actions", blocks, as_of_now(review))
