"""Which interruptions were there?"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from fleetgauge.analytics import AttributionGaps, Interruption
from fleetgauge.analytics.causes.interruption_search import Matches, Search
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Paragraph, Table, Verdict, long_table
from fleetgauge.app.document.cells import Cell
from fleetgauge.app.document.chart_style import pd

_Row = TypeVar("_Row")


def on_record(found: Sequence[Interruption], limit: int) -> list[Block]:
    hint = " `fleetgauge explain ID` tells the story of one." if found else ""
    answer = Verdict(f"{wording.counted(len(found), 'interruption')} on record.{hint}")
    return [answer, *latest(found, table, "interruption", limit)]


def latest(
    rows: Sequence[_Row], lay_out: Callable[[Sequence[_Row]], Table], noun: str, limit: int | None
) -> list[Block]:
    """The last `limit` rows. With no limit, as on a page, the download has what is not shown."""
    if limit is None:
        return [long_table(rows, lay_out)]
    earlier = wording.counted(len(rows) - limit, f"earlier {noun}")
    note = f"{earlier} not shown; raise --limit." if len(rows) > limit else ""
    return [lay_out(rows[-limit:]), Paragraph(note, "note")]


def matched(matches: Matches, search: Search) -> Verdict:
    text = wording.counted(matches.counted, "interruption")
    if search.basis:
        text += f" in the clusters whose GPU-hours are those {wording.BASES[search.basis]}"
    if rest := matches.listed - matches.counted:
        text += f", and {rest:,} more listed but not counted"
    return Verdict(f"{text}.")


def matching(found: pd.DataFrame, matches: Matches, gaps: AttributionGaps) -> list[Block]:
    """`found` has the first of the matches, as rows of fct_interruptions."""
    return [
        Paragraph(
            "Click a bar to narrow the list, or a row for its timeline and log lines.", "note"
        ),
        long_table(found, lambda rows: table(cells.rows_of(rows), is_wide=True), matches.listed),
        Paragraph(f"Unattributed in the period: {unattributed(gaps)}.", "note"),
    ]


def table(found: Sequence[Interruption], *, is_wide: bool = False) -> Table:
    """A terminal has no room for the wide columns."""
    rows = (_row(one) | (_wide_columns(one) if is_wide else {}) for one in found)
    picks = [{"id": one.interruption_id} for one in found]
    return Table.of("", rows, name="interruptions", picks=picks)


def _row(one: Interruption) -> dict[str, Cell]:
    return {
        "Id": one.interruption_id,
        "When (UTC)": cells.when(one.occurred_at),
        "Job": one.job_id or "",
        "Node": one.node or "",
        "Class": one.failure_class,
        "Owner": one.owner,
        "Confidence": cells.percent(one.confidence, 1),
        "Standing": standing(one),
    }


def _wide_columns(one: Interruption) -> dict[str, Cell]:
    return {
        "GPU-hours lost": cells.whole(one.gpu_hours_lost),
        "Cause": one.cause or "",
        "Showed as": one.manifestation,
        "Recovery": one.recovery or "",
        "Cluster": one.cluster,
    }


def standing(found: Interruption) -> str:
    counted = "counted" if found.is_counted else "not counted"
    return f"{found.correction}, {counted}" if found.correction else counted


def unattributed(gaps: AttributionGaps) -> str:
    """The share with no known cause, and the missing input that could explain most of it."""
    text = f"{gaps.unattributed:,} of {gaps.interruptions:,} ({wording.percent(gaps.share, 1)})"
    best = next((remedy for remedy in gaps.remedies if remedy.unattributed), None)
    return f"{text}; {best.unattributed:,} had no {best.missing}" if best else text
