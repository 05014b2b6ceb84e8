"""CSV and its kin: any of four delimiters, under any title rows."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from fleetgauge.ingest import limits
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.plain.grid import Record, as_rows, find_heading, load_records
from fleetgauge.ingest.plain.header import Heading
from fleetgauge.ingest.reader import Reading, Rows
from fleetgauge.ingest.text.content import Head
from fleetgauge.warehouse.files.delimiters import DELIMITERS, header_candidates, split_line

# Below this, Python's reader is as quick as Arrow's.
BULK_LINES = 20_000

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))


def find_header(file: str, head: Head, options: ReadOptions) -> tuple[Heading, str]:
    """The header and the delimiter. With `--columns` the header is on line 0."""
    splits = header_candidates(head.text)
    if options.columns:
        header = find_heading(file, [(0, options.columns)], options)
        fitting = Counter(s.delimiter for s in splits if len(s.cells) == len(options.columns))
        return header, max(DELIMITERS, key=lambda delimiter: fitting[delimiter])
    delimiters: dict[tuple[int, tuple[str, ...]], str] = {}
    for number, line, delimiter, cells in splits:
        if delimiter in line or delimiter == ",":
            delimiters.setdefault((number, tuple(map(str.strip, cells))), delimiter)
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
