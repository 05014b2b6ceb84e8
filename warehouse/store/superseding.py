"""Which stored rows no longer count, because a later version of their file covers their span.

No stored file changes. The manifest has each version's spans, and rows are filtered as they are
read, so forgetting a version brings back the rows that it superseded.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from fleetgauge.warehouse.sql_text import literal
from fleetgauge.warehouse.store.manifest import Part, Source, Span, Version

Superseded = Mapping[tuple[str, str], Sequence[Span]]
"""Table and source id → the spans in which its rows don't count."""


def superseded(sources: Iterable[Source]) -> Superseded:
    found: dict[tuple[str, str], list[Span]] = {}
    later: dict[object, list[Span]] = defaultdict(list)
    for source, version in reversed(in_order(sources)):
        files = [(path, source.subject) for path in source.paths if path != "-"]
        spans = _widest(span for file in files for span in later[file])
        for span in spans:
            for table in {part.table for part in source.parts if reaches(span, source, part)}:
                found.setdefault((table, source.source_id), []).append(span)
        later |= dict.fromkeys(files, _widest([*spans, *_spoken_for(source, version)]))
    return found


def wholly_superseded(sources: Iterable[Source], spans: Superseded) -> set[str]:
    """The ids of the versions whose whole period is covered by a later version."""

    def is_covered(source: Source, part: Part) -> bool:
        period = Span(table=part.table, since=part.first_at, until=part.last_at)
        some = spans.get((part.table, source.source_id), ())
        return any(_holds(span, period) for span in some if span.source_id is None)

    return {
        source.source_id
        for source in sources
        if source.version and source.parts
        if all(is_covered(source, part) for part in source.parts if part.table != "host_lists")
    }


def in_order(sources: Iterable[Source]) -> list[tuple[Source, Version]]:
    """The plain tables, with the newest version last."""
    versions = [(source, source.version) for source in sources if source.version]
    return sorted(versions, key=lambda pair: pair[1].newest_since)


def earlier_versions(source: Source, others: Iterable[Source]) -> list[Source]:
    """The versions before this one, followed through renames, with the newest last."""
    assert source.version
    paths, earlier = source.paths.keys() - {"-"}, []
    for other, version in reversed(in_order(s for s in others if s.subject == source.subject)):
        if version.newest_since < source.version.newest_since and paths & other.paths.keys():
            paths |= other.paths.keys() - {"-"}
            earlier.append(other)
    return earlier[::-1]


def of_sources(rows: str, sources: Iterable[Source]) -> str:
    """SQL that keeps only these sources' rows, since a merged file holds others too."""
    return f"from ({rows}) where source_id in ({', '.join(literal(s.source_id) for s in sources)})"


def counting(rows: str, table: str, spans: Superseded) -> str:
    """SQL that filters the superseded rows out of a query."""
    is_out = is_superseded(table, spans)
    return rows if is_out == "false" else f"from ({rows}) as stored where not {is_out}"


def is_superseded(table: str, spans: Superseded) -> str:
    """SQL for whether a row of the relation `stored` is in a span. A null is within any bound."""
    listed = [(key, s) for (name, key), some in spans.items() if name == table for s in some]
    if not listed:
        return "false"
    time = next((f"stored.{s.time_column}" for _, s in listed if s.time_column), "null")
    end = next((f"stored.{s.end_column}" for _, s in listed if s.end_column), "null")
    values = ", ".join(
        f"({literal(key)}, {s.line or 'null'}::bigint, {_at(s.since)}, {_at(s.until)}, "
        f"{_at(s.ended_since)})"
        for key, s in listed
    )
    return (
        f"exists (from (values {values}) as spans (id, line, since, until, ended_since) "
        "where spans.id = stored.source_id and coalesce(stored.source_line = spans.line, true) "
        f"and coalesce({time} >= spans.since, true) and coalesce({time} <= spans.until, true) "
        f"and coalesce({end} >= spans.ended_since, true))"
    )


def readings(sources: Sequence[Source], table: str | None = None) -> dict[tuple[str, str], str]:
    """(table, source id) → a token that changes whenever the rows that count may have changed."""
    spans = superseded(sources)
    return {
        # Re-ingesting a file that states no times can give its rows new ones.
        (part.table, source.source_id): f"{source.reading_id} {source.ingested_at}"
        + "".join(map(str, spans.get((part.table, source.source_id), ())))
        for source in sources
        for part in source.parts
        if table in (None, part.table)
    }


def _spoken_for(source: Source, version: Version) -> Sequence[Span]:
    if version.mode == "replace":
        return [Span(table=table) for table in sorted(source.formats)]
    return version.spans if version.mode == "span" else []


def reaches(span: Span, source: Source, part: Part) -> bool:
    return (
        span.table == part.table
        and span.source_id in (None, source.source_id)
        and (span.since or datetime.min) <= (part.last_at or datetime.max)
        and (span.until or datetime.max) >= (part.first_at or datetime.min)
    )


def _widest(spans: Iterable[Span]) -> list[Span]:
    """Drop the spans that lie within another. A daily export then leaves only one or two."""
    kept: list[Span] = []
    for span in dict.fromkeys(spans):
        if not any(_holds(wider, span) for wider in kept if wider.source_id is None):
            kept = [other for other in kept if not _holds(span, other)] if not span.line else kept
            kept.append(span)
    return kept


def _holds(wide: Span, narrow: Span) -> bool:
    return (
        wide.table == narrow.table
        and (wide.since or datetime.min) <= (narrow.since or datetime.min)
        and (wide.ended_since or datetime.min) <= (narrow.ended_since or datetime.min)
        and (wide.until or datetime.max) >= (narrow.until or datetime.max)
    )


def _at(time: datetime | None) -> str:
    return f"{literal(time) if time else 'null'}::timestamp"
