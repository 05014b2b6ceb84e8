"""Which files were ingested, rejected in part, or forgotten?"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from textwrap import shorten
from typing import TYPE_CHECKING

from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Table
from fleetgauge.app.document.cells import Cell
from fleetgauge.warehouse.store.manifest import Source
from fleetgauge.warehouse.store.rejects import Reject

if TYPE_CHECKING:
    from fleetgauge.ingest import FeedOutcome, FileOutcome

FEW_FILES = 12
"""An ingest of more is reported by format and cause, and not file by file."""


def stored(sources: Sequence[Source], superseded_ids: Collection[str]) -> Table:
    rows = (
        {"Id": source.source_id}
        | _totals([source])
        | {
            "Ingested (UTC)": cells.when(source.ingested_at),
            "File": _described(source, source.source_id in superseded_ids),
        }
        for source in sources
    )
    return Table.of("", rows, name="files")


def just_read(outcomes: Sequence[FileOutcome]) -> Table:
    read = [(outcome, outcome.source) for outcome in outcomes if outcome.source]
    if len(read) <= FEW_FILES:
        return Table.of("", ({"File": o.file, **_totals([s]), "Result": o.status} for o, s in read))
    alike: dict[tuple[str, str], list[Source]] = defaultdict(list)
    for outcome, source in read:
        alike[source.format, outcome.status].append(source)
    rows = (
        {"Format": name, "Files": cells.whole(len(sources)), **_totals(sources), "Result": status}
        for (name, status), sources in sorted(alike.items())
    )
    return Table.of("", rows)


def refreshed(feeds: Sequence[FeedOutcome]) -> Table:
    return Table.of("", map(_feed_row, feeds))


def _feed_row(feed: FeedOutcome) -> dict[str, Cell]:
    rows = sum(f.source.rows for f in feed.files if f.source and f.status != "unchanged")
    return {
        "Source": feed.name,
        "Result": feed_status(feed),
        "New rows": cells.whole(rows),
        "Newest (UTC)": cells.when(feed.newest_at),
    }


def feed_status(feed: FeedOutcome) -> str:
    return "failed" if feed.error else "stale" if feed.staleness else "fresh"


def forgotten(kept: Sequence[tuple[Source, datetime]]) -> Table:
    rows = [(s.source_id, cells.whole(s.rows), cells.when(until), s.path) for s, until in kept]
    return Table("", ("Id", "Rows", "Kept until (UTC)", "File"), rows)


def rejected(rejects: Sequence[Reject]) -> Table:
    rows = [(each.file, cells.exact(each.line), each.reason, each.text) for each in rejects]
    note = "They are in no figure. Mend the file, and ingest it again."
    return Table("", ("File", "Line", "Reason", "Text"), rows, note=note, name="rejected rows")


def _totals(sources: Sequence[Source]) -> dict[str, Cell]:
    return {
        "Format": sources[0].format,
        "Rows": cells.whole(sum(source.rows for source in sources)),
        "Rejected": cells.whole(sum(source.rejected for source in sources)),
    }


def _described(source: Source, is_superseded: bool) -> str:
    """Its path, and the options that it was read with."""
    remarks = [
        f"--{name.replace('_', '-')} {shorten(value, 50) if name == 'select' else value}"
        for name, value in source.options.items()
    ]
    if source.version and source.version.mode != "span":
        remarks.append(f"--{source.version.mode}")
    remarks += [f"(seen {source.modified_at:%Y-%m-%d %H:%M})"] if source.is_sighting else []
    remarks += ["(earlier version)"] if is_superseded else []
    remarks += ["(simulated)"] if source.simulated else []
    return " ".join([source.path, *remarks])
