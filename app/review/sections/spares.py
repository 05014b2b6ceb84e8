"""Are there enough spare nodes?"""

from fleetgauge.analytics.review import Review
from fleetgauge.analytics.review.spare_cover import SpareCover
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Paragraph, Section, Table
from fleetgauge.app.document.cells import Cell, Word
from fleetgauge.app.topics.spares.basis import finding
from fleetgauge.app.topics.spares.cover import cover, goal
from fleetgauge.app.wording import listed

_TITLE = "Spare cover"


def section(review: Review) -> Section:
    if not (covers := review.spare_cover):
        needs = (
            "There is no history of outages for this week. Ingest an inventory (`scontrol show "
            "node -o`) and the faults or drains with their ends (`sacctmgr -P show event`)."
        )
        return Section(_TITLE, [Paragraph(needs)])
    notes = [
        "The need is that of `fleetgauge spares plan --fleet` for each cluster's level at the "
        "week's end; a short history may not hold its worst bursts. The week is scored on the "
        "spares held, or else on those needed."
    ]
    if unplanned := [each.cluster for each in covers if each.needed is None]:
        notes.append(f"No plan for {listed(unplanned)}: too few repairs, or too much down at once.")
    if any(each.held is None for each in covers):
        notes.append("State those you hold as `spare_nodes` under `[review]` in the settings.")
    names = {each.rates.name for each in review.clusters} | {each.cluster for each in covers}
    if strays := sorted(set(review.settings.spare_nodes) - names) * (review.cluster is None):
        notes.append(f"`spare_nodes` names {listed(strays)}, with no records this week.")
    table = Table.of("", [_row(each) for each in covers])
    found = [
        Paragraph(f"In {each.cluster}, {'; '.join(map(finding, each.findings))}.")
        for each in covers
        if each.findings
    ]
    return Section(_TITLE, [table, *found, Paragraph(" ".join(notes), "note")])


def _row(spares: SpareCover) -> dict[str, Cell]:
    verdict = Word("too few", "bad") if spares.is_short else Word("enough", "good")
    return {
        "Cluster": spares.cluster,
        "Nodes": cells.whole(spares.nodes),
        "Scrapped, to replace": cells.whole(spares.to_replace) if spares.to_replace else "",
        "Days of history": cells.whole(spares.history_days),
        f"Spares needed for {goal(spares.target)}": cells.whole(spares.needed),
        "Spares held": cells.optional(cells.whole, spares.held),
        "Their cover": cells.optional(cover, spares.expected_cover),
        "They are": "" if spares.held is None or spares.needed is None else verdict,
        "Most nodes down this week": cells.whole(spares.most_down),
        "Share of the week covered": cells.percent(spares.week_cover, 1),
    }
