"""How fresh and how complete the raw rows of each format are."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise
from pathlib import Path

import duckdb

from fleetgauge.ingest.registry import raw_tables
from fleetgauge.warehouse.query.connection import OFFLINE
from fleetgauge.warehouse.store.integrity import require_sound
from fleetgauge.warehouse.store.manifest import Source
from fleetgauge.warehouse.store.rewriting import scan
from fleetgauge.warehouse.workspace.folder import Workspace


@dataclass(frozen=True)
class Coverage:
    """The files of one format and `--cluster`. Times are None where their rows have none."""

    format: str
    cluster: str | None
    files: int
    rows: int
    rejected: int
    first_at: datetime | None
    last_at: datetime | None
    days_with_records: int
    longest_gap_days: int
    longest_gap_from: date | None


def raw_coverage(workspace: Workspace) -> list[Coverage]:
    require_sound(workspace)
    groups: dict[tuple[str, str], list[Source]] = defaultdict(list)
    for source in workspace.sources():
        groups[source.format, source.options.get("cluster", "")].append(source)
    return [_coverage(workspace, *key, sources) for key, sources in sorted(groups.items())]


def _coverage(workspace: Workspace, name: str, cluster: str, sources: list[Source]) -> Coverage:
    parts = [part for source in sources for part in source.parts]
    days = _days_with_records(workspace, sources)
    gaps = [((b - a).days - 1, a + timedelta(1)) for a, b in pairwise(days) if (b - a).days > 1]
    return Coverage(
        name,
        cluster or None,
        len(sources),
        sum(source.rows for source in sources),
        sum(source.rejected for source in sources),
        min((part.first_at for part in parts if part.first_at), default=None),
        max((part.last_at for part in parts if part.last_at), default=None),
        len(days),
        *max(gaps, default=(0, None)),
    )


def _days_with_records(workspace: Workspace, sources: list[Source]) -> list[date]:
    files: dict[str, set[Path]] = defaultdict(set)
    days = set()
    for part in (part for source in sources for part in source.parts):
        if not (part.first_at and part.last_at):
            continue
        days |= {part.first_at.date(), part.last_at.date()}
        # A file needs reading only if there are days between its first and its last.
        if (part.last_at.date() - part.first_at.date()).days > 1:
            files[part.table].add(workspace.root / part.file)
    with duckdb.connect(config=OFFLINE) as db:
        for table, paths in files.items():
            rows = db.execute(
                f"select distinct {raw_tables()[table].event_time}::date from {scan(paths)}"
            ).fetchall()
            days |= {day for (day,) in rows if day}
    return sorted(days)
