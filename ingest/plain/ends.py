"""Tells a fault that is still open from one whose end the table doesn't give."""

from fleetgauge.ingest.plain.header import Header, bare
from fleetgauge.ingest.schema import STILL_OPEN, UNKNOWN_END
from fleetgauge.warehouse.sql_text import literal

_STATUS_COLUMNS = ("status", "state", "ticketstatus", "incidentstate")
_CLOSED = r"(closed|resolved|solved|done|fixed|completed?|cancell?ed)\b.*"


def end_is_unknown(header: Header) -> str:
    """SQL over the cells `c0`, `c1`, …. An empty end is open, unless the row shows it's over."""
    if "ended_at" not in header.positions:
        return "true"
    column = header.table.column("ended_at")
    other_ends = {bare(name) for name in (*column.headers, *column.aliases)}
    is_over = ["false"]
    for position, name in header.others.items():
        if bare(name) in _STATUS_COLUMNS:
            is_over.append(_matches(position, _CLOSED))
        elif bare(name) in other_ends:
            is_over.append(f"not {_matches(position, f'|no|false|0|{STILL_OPEN}')}")
    end = header.positions["ended_at"]
    return (
        f"case when {_matches(end, '')} then {' or '.join(is_over)} "
        f"else {_matches(end, UNKNOWN_END)} end"
    )


def _matches(position: int, pattern: str) -> str:
    return f"regexp_full_match(lower(trim(coalesce(c{position}::varchar, ''))), {literal(pattern)})"
