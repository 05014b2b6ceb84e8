"""Turns the cells under a header into `Rows`, whatever kind of file they came from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from fleetgauge.ingest import limits
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.plain import header as headers
from fleetgauge.ingest.plain import selection
from fleetgauge.ingest.plain.ends import end_is_unknown
from fleetgauge.ingest.plain.header import SECOND_TABLE, Header, Heading, bare, snake_case
from fleetgauge.ingest.reader import NOTE_COLUMNS, Reading, Rows
from fleetgauge.ingest.schema import Kind
from fleetgauge.warehouse.sql_text import literal

_RULED_LINE = re.compile(r"[-=_+:|`\s]*")
_TIME_OR_NAME = re.compile(r"\d[-/.]\d+[-/.]\d|[a-zA-Z]-?\d")
TOTALS = ("Total", "TOTAL", "Total:", "Totals", "Grand Total", "Grand total", "Subtotal")


@dataclass(frozen=True)
class Record:
    line: int
    cells: Sequence[str | None]
    text: str
    problem: str | None = None
    remark: str | None = None


def find_heading(
    file: str, rows: Sequence[tuple[int, Sequence[str]]], options: ReadOptions
) -> Heading:
    """Which of these numbered rows names the columns. Without `--select`, it is a Header."""
    if options.select:
        return selection.find_heading(file, rows, options.select)
    readings = (header for line, names in rows for header in headers.readings(line, names, options))
    return headers.choose(file, readings, options)


def cell_names(header: Heading) -> list[str]:
    return [f"c{position}" for position in range(len(header.names))]


def load_records(reading: Reading, header: Heading, records: Iterable[Record]) -> str:
    """A scratch table of records, less empty rows, ruled lines, totals and repeated headers."""
    if len(header.names) > limits.TABLE_COLUMNS:
        raise reading.refuse(f"it has over {limits.TABLE_COLUMNS:,} columns, which is the limit")
    return reading.load([*NOTE_COLUMNS, *cell_names(header)], data_rows(reading, header, records))


def data_rows(
    reading: Reading, header: Heading, records: Iterable[Record]
) -> Iterator[list[object]]:
    width, names = len(header.names), set(header.names)
    for record in records:
        cells = [cell and cell.strip() for cell in record.cells]
        filled = [cell for cell in cells if cell]
        is_filler = _RULED_LINE.fullmatch("".join(filled)) or _is_aside(filled, len(cells) < width)
        if not record.problem and (is_filler or tuple(cells) == header.names):
            continue
        if not names.isdisjoint(filled) and _is_other_header(cells, header):
            raise reading.refuse(SECOND_TABLE, record.line)
        problem = record.problem
        if any(cells[width:]):
            problem = f"it has {len(cells)} fields, but the header has {width}"
        cells += [None] * (width - len(cells))
        yield [record.line, record.text, problem, record.remark, *cells[:width]]


def _is_aside(filled: list[str], is_short: bool) -> bool:
    """Whether a row is a total or a comment, and not a record that only begins like one."""
    if filled[0] in TOTALS:
        return not any(_TIME_OR_NAME.search(cell) for cell in filled[1:])
    return filled[0].startswith("# ") and (is_short or len(filled) == 1)


def _is_other_header(cells: list[str | None], header: Heading) -> bool:
    """Whether a row is a second header with the columns in another order, as in joined exports."""
    names = header.names
    moved = [c for at, c in enumerate(cells) if c and c in names and (c,) != names[at : at + 1]]
    # A record may hold a column's name, as the event `step` does, but has a time or count too.
    return len(set(moved)) > 1 and not any(cell and cell[0].isdigit() for cell in cells)


def as_rows(
    reading: Reading, header: Heading, grid: str, *, comma_may_be_decimal: bool = False
) -> Rows:
    """Name the cells `c0`, `c1`, … of the relation `grid` for the fields that they hold."""
    if not isinstance(header, Header):
        header, grid = selection.reshape(reading, header, grid)
    _warn_of_nameless_columns(reading, header, grid)
    cells = {name: f"c{position}" for name, position in header.positions.items()}
    if "job_id" in cells:
        cells["job_id"] = _job_ids(reading, grid, cells["job_id"])
    selected = [f"{cell} as {name}" for name, cell in cells.items()]
    if "end_is_unknown" in header.table.stored_types:
        selected.append(f"{end_is_unknown(header)} as end_is_unknown")
    others = header.others
    if attributes := header.table.of_kind(Kind.ATTRIBUTES):
        _require_distinct_names(reading, header)
        if pairs := ", ".join(
            f"{{'name': {literal(snake_case(name))}, 'value': trim(c{position}::varchar)}}"
            for position, name in others.items()
        ):
            selected.append(f"[p for p in [{pairs}] if p.value != ''] as {attributes[0].name}")
    elif others:
        reading.warn(
            f"{header.table.name} has no use for the column(s) {', '.join(others.values())}; "
            "--map FIELD=COLUMN puts one to use"
        )
    query = f"select columns('^source_'), {', '.join(selected)} from {grid}"
    return Rows(header.table, query, comma_may_be_decimal, is_plain=True)


def _job_ids(reading: Reading, grid: str, cell: str) -> str:
    """Strip the .0 if pandas wrote every id as 101.0. Among other ids, 101.0 is a job's step."""
    other = rf"from {grid} where not regexp_full_match({cell}::varchar, '(\d+\.0)?') limit 1"
    return cell if reading.db.execute(other).fetchall() else f"split_part({cell}::varchar, '.', 1)"


def _warn_of_nameless_columns(reading: Reading, header: Header, grid: str) -> None:
    for at in (at for at, name in enumerate(header.names) if not bare(name)):
        if reading.db.execute(f"from {grid} where trim(c{at}::varchar) != '' limit 1").fetchall():
            reading.warn(f"column {at + 1} has no name, so it is not read; give it a header")


def _require_distinct_names(reading: Reading, header: Header) -> None:
    """An extra column becomes a dimension, so it needs a name of its own."""
    taken = {bare(name) for name in header.positions}
    for name in header.others.values():
        if bare(name) in taken:
            raise reading.refuse(f"two columns stand for {name}; rename one", header.line)
        taken.add(bare(name))
