"""Compares a new version of a plain table with the rows that count so far."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import duckdb

from fleetgauge.ingest.schema import Kind, RawTable
from fleetgauge.warehouse.store.manifest import Part, Span

# These columns and the time identify a row. A change in any other column is a correction.
_NAMING = (
    *("cluster", "node", "switch", "filesystem", "job_id", "unit", "link", "gpu", "metric"),
    *("name", "test", "component", "part", "event"),
)
_ENDS = ("ended_at", "recovered_at")


@dataclass(frozen=True)
class Comparison:
    """The counts are of the earlier versions' distinct rows."""

    spans: tuple[Span, ...]
    covered: int = 0
    """Rows within the new version's span."""
    superseded: int = 0
    """Corrected or removed."""
    removed: int = 0
    """The new version has no row about the same thing at the same time."""
    inserted: int = 0
    """New rows that correct nothing, and are no later than the earlier versions' last row."""
    outside: int = 0
    """Rows that the new version lacks, but that lie outside its span."""
    drops_closed_for_open: bool = False

    @property
    def drops_much(self) -> bool:
        return (
            self.drops_closed_for_open
            or self.removed > max(1, self.covered / 2)
            or self.removed - self.inserted > max(10, self.covered / 10)
        )


def span_of(table: RawTable, parts: Sequence[Part], earlier: Iterable[Part]) -> Span:
    """The span that a version covers: from its first row onwards.

    It has no end, since the file was saved after any later row that it lacks. But it stops before a
    version that lies wholly after it, since periods may be ingested in any order.
    """
    since = min((part.first_at for part in parts if part.first_at), default=None)
    last = max((part.last_at for part in parts if part.last_at), default=datetime.max)
    later = [part.first_at for part in earlier if part.first_at and part.first_at > last]
    return Span(
        table=table.name,
        time_column=table.event_time,
        end_column=next((c.name for c in table.columns if c.name in _ENDS), None),
        since=since,
        until=min(later) - timedelta.resolution if later else None,
    )


def compare(
    db: duckdb.DuckDBPyConnection, table: RawTable, span: Span, old: str, new: str
) -> Comparison:
    """`old` and `new` are queries of stored rows."""
    _load(db, table, span, old, new)
    # An export of what was open during a window lacks the rows that ended before the window, though
    # its longest row starts earlier. Those rows have aged out, and still count. If only one is
    # missing, it was more likely deleted.
    ((ended_since, aged_out),) = db.execute(
        "with first as (select min(ended) as ended_since from new) select any_value(ended_since), "
        "count(distinct content) filter (ended < ended_since) from first left join lacking on true"
    ).fetchall()
    span = span.model_copy(update={"ended_since": ended_since if aged_out > 1 else None})
    within = (
        "coalesce(happened >= $since::timestamp, true) and coalesce(happened <= $until::timestamp, "
        "true) and coalesce(ended >= $ended_since::timestamp, true)"
    )
    bounds = span.model_dump(include={"since", "until", "ended_since"})
    db.execute(
        f"create or replace table judged as select *, {within} as is_within, "
        f"key not in (select key from new) as is_removed, {_HAS_A_CORRECTION} as is_corrected "
        "from lacking",
        bounds,
    )
    ((covered,),) = db.execute(
        f"select count(distinct content) from old where {within}", bounds
    ).fetchall()
    (counts,) = db.execute("""
        select
            count(distinct content) filter (is_within or is_corrected),
            count(distinct content) filter (is_within and is_removed),
            (select count(distinct content) from inserted),
            count(distinct content) filter (not is_within and not is_corrected),
            count(ended) filter (is_within and is_removed) > 0
                and (select count(ended) = 0 from new)
        from judged
    """).fetchall()
    strays = db.execute(
        "select source_id, source_line, happened from judged "
        "where is_corrected and not is_within order by all"
    ).fetchall()
    one_row = {"ended_since": None}
    rows = [
        span.model_copy(update=one_row | {"source_id": key, "line": line, "since": at, "until": at})
        for key, line, at in strays
    ]
    return Comparison((span, *rows), covered, *counts)


# Whether the new version corrects an old row. That row may lie outside the new span, as when the
# first row's date is corrected. Line numbers identify rows only if most rows kept theirs.
_HAS_A_CORRECTION = """(
    key in (select key from changed)
    or ended is not null and hash(untimed, ended) in (select hash(untimed, ended) from unmatched)
    or (
        select avg((old.source_line = new.source_line)::int) > 0.5
        from old inner join new using (content)
    ) is true and (
        hash(source_line, untimed) in (select hash(source_line, untimed) from inserted)
        or hash(source_line, happened) in (select hash(source_line, happened) from inserted)
    )
)"""


def _load(db: duckdb.DuckDBPyConnection, table: RawTable, span: Span, old: str, new: str) -> None:
    def digest(names: Iterable[str]) -> str:
        return f"hash(true, {', '.join(names)})"

    time, end = (name or "null::timestamp" for name in (span.time_column, span.end_column))
    quoted = {column.name: f'"{column.name}"' for column in table.cells}
    naming = [f"lower({quoted[name]})" for name in _NAMING if name in quoted]
    untimed = [quoted[column.name] for column in table.cells if column.kind is not Kind.TIME]
    for name, rows in (("old", old), ("new", new)):
        db.execute(
            f"create or replace table {name} as select source_id, source_line, {time} as happened, "
            f"{end} as ended, {digest(quoted.values())} as content, "
            f"{digest([time, *naming])} as key, {digest(untimed)} as untimed from ({rows})"
        )
    db.execute("""
        create or replace table lacking as from old anti join new using (content);
        create or replace table changed as from new anti join old using (content);
        create or replace table unmatched as from changed anti join old using (key);
        create or replace table inserted as from unmatched
            where coalesce(happened <= (select max(happened) from old), true)
    """)
