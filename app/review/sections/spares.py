"""Are there enough spare nodes?"""

from fleetgauge.analytics.review import Review
from fleetgauge.analytics.review.spare_cover import SpareCover
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Paragraph, Section, Table
from fleetgauge.app.document.cells import Cell, Number, Word
from fleetgauge.app.review.figure_names import listed
from fleetgauge.app.wording import spares as spares_wording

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
    if unplanned := [cover.cluster for cover in covers if cover.needed is None]:
        notes.append(f"No plan for {listed(unplanned)}: too few repairs, or too much down at once.")
    if any(cover.held is None for cover in covers):
        notes.append("State those you hold as `spare_nodes` under `[review]` in the settings.")
    names = {each.rates.name for each in review.clusters} | {cover.cluster for cover in covers}
    if strays := sorted(set(review.settings.spare_nodes) - names) * (review.cluster is None):
        notes.append(f"`spare_nodes` names {listed(strays)}, with no records this week.")
    table = Table.of("", [_row(cover) for cover in covers])
    found = [
        Paragraph(f"In {cover.cluster}, {'; '.join(map(spares_wording.finding, cover.findings))}.")
        for cover in covers
        if cover.findings
    ]
    return Section(_TITLE, [table, *found, Paragraph(" ".join(notes), "note")])


def _row(cover: SpareCover) -> dict[str, Cell]:
    expected = cover.expected_cover
    verdict = Word("too few", "bad") if cover.is_short else Word("enough", "good")
    return {
        "Cluster": cover.cluster,
        "Nodes": cells.whole(cover.nodes),
        "Scrapped, to replace": cells.whole(cover.to_replace) if cover.to_replace else "",
        "Days of history": cells.whole(cover.history_days),
        f"Spares needed for {spares_wording.goal(cover.target)}": cells.whole(cover.needed),
        "Spares held": "" if cover.held is None else cells.whole(cover.held),
        "Their cover": ""
        if expected is None
        else Number(expected, spares_wording.cover(expected), "0.00%"),
        "They are": "" if cover.held is None or cover.needed is None else verdict,
        "Most nodes down this week": cells.whole(cover.most_down),
        "Share of the week covered": cells.percent(cover.week_cover, 1),
    }
