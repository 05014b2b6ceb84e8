"""CSV and its kin: any of four delimiters, under any title rows."""

import csv
import io
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from fleetgauge.ingest import limits
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.plain.grid import Record, as_rows, find_heading, load_records
from fleetgauge.ingest.plain.header import Heading
from fleetgauge.ingest.reader import Reading, Rows
from fleetgauge.ingest.text.content import Head

DELIMITERS = ",;\t|"
# Below this, Python's reader is as quick as Arrow's.
BULK_LINES = 20_000

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))


def find_header(file: str, head: Head, options: ReadOptions) -> tuple[Heading, str]:
    """The header and the delimiter. With `--columns` the header is on line 0."""
    lines = list(islice(io.StringIO(head.text), limits.HEADER_SEARCH_ROWS))
    if options.columns:
        header = find_heading(file, [(0, options.columns)], options)
        widths = {d: [len(split_line(line, d)) for line in lines] for d in DELIMITERS}
        return header, max(widths, key=lambda d: widths[d].count(len(options.columns)))
    delimiters: dict[tuple[int, tuple[str, ...]], str] = {}
    for number, line in enumerate(lines, start=1):
        for delimiter in (d for d in DELIMITERS if d in line or d == ","):
            names = tuple(name.strip() for name in split_line(line, delimiter))
            delimiters.setdefault((number, names), delimiter)
    header = find_heading(file, list(delimiters), options)
    return header, delimiters[header.line, header.names]


def read_delimited(reading: Reading) -> Iterator[Rows]:
    header, delimiter = find_header(reading.name, reading.head, reading.options)
    records = partial(_records, reading, header, delimiter)
    rows = partial(as_rows, reading, header, comma_may_be_decimal=delimiter == ";")
    if reading.copy.line_count < BULK_LINES or len(header.names) > limits.TABLE_COLUMNS:
        lines = (line for _, line in islice(reading.lines(), header.line, None))
        yield rows(load_records(reading, header, records(lines, header.line + 1)))
    else:
        # Imported here because Arrow's compute functions slow every command's start.
        from fleetgauge.ingest.plain.bulk_text import BulkText

        bulk = BulkText(reading, header, delimiter, records)
        yield rows(bulk.relation)
        bulk.finish()


def split_line(line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
    return cells[: limits.TABLE_COLUMNS + 1]


def _records(
    reading: Reading, header: Heading, delimiter: str, lines: Iterable[str], first_line: int
) -> Iterator[Record]:
    taken: list[str] = []
    reader = csv.reader(
        _noting(lines, taken), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    width = max(position + 1 for position, name in enumerate(header.names) if name)
    while True:
        line = first_line + reader.line_num
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            if len(taken) > 1:
                cause = "a quote opens here and is not closed where its field ends; correct it"
                raise reading.refuse(cause, line) from None
            cells = split_line(taken[0], delimiter)
            if taken[0].count('"') % 2:
                yield Record(line, cells, taken[0], "a quote is not closed")
                continue
        text = "\n".join(taken)
        if len(cells) >= width or not text.strip():
            yield Record(line, cells, text)
        elif reading.copy.ends_mid_line and line == reading.copy.line_count:
            yield Record(line, cells, text, "the file ends in the middle of this row")
        else:
            yield Record(line, cells, text, remark="the last fields are missing and read as empty")


def _noting(lines: Iterable[str], taken: list[str]) -> Iterator[str]:
    for line in lines:
        taken.append(line)
        yield line + "\n"
