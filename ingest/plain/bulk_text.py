"""A large delimited file as a stream of numbered rows, which DuckDB scans on every core.

DuckDB's own reader numbers lines on one core only. Here Arrow parses each block in which every
line is one full record, and only the other blocks go through the slower, forgiving reader.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import count, islice
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from fleetgauge.ingest.plain.grid import TOTALS, Record, cell_names, data_rows
from fleetgauge.ingest.plain.header import Heading
from fleetgauge.ingest.reader import NOTE_COLUMNS, Reading
from fleetgauge.ingest.text.line_stream import BLOCK_BYTES
from fleetgauge.warehouse.errors import DataError

_stream_numbers = count()

ForgivingReader = Callable[[Iterable[str], int], Iterator[Record]]
"""Reads lines into records, given the number of the first line."""


class BulkText:
    """The rows under a header. Each scan reads the file anew."""

    def __init__(
        self, reading: Reading, header: Heading, delimiter: str, forgiving: ForgivingReader
    ) -> None:
        self._reading, self._header = reading, header
        self._delimiter, self._forgiving = delimiter, forgiving
        self._cells = cell_names(header)
        texts = [(name, pa.string()) for name in (*NOTE_COLUMNS[1:], *self._cells)]
        self._schema = pa.schema([("source_line", pa.int64()), *texts])
        self._refusal: DataError | None = None
        self.relation = f"bulk_text_{next(_stream_numbers)}"
        reading.db.register(self.relation, self)

    def finish(self) -> None:
        """Raise the error that stopped a scan. Raised inside the scan, DuckDB would reword it."""
        self._reading.db.unregister(self.relation)
        if self._refusal:
            raise self._refusal

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return pa.RecordBatchReader.from_batches(self._schema, self._batches()).__arrow_c_stream__()

    def _batches(self) -> Iterator[pa.RecordBatch]:
        with self._reading.copy.path.open("rb") as file:
            line = 1 + len(list(islice(file, self._header.line)))
            while block := file.read(BLOCK_BYTES) + file.readline():
                if (cells := self._regular_cells(block)) is not None:
                    rows, line = self._numbered(cells, line), line + len(cells)
                else:
                    try:
                        rows, line = self._read_forgivingly(file, len(block), line)
                    except DataError as refusal:
                        self._refusal = refusal
                        return
                yield from rows.to_batches()

    def _regular_cells(self, block: bytes) -> pa.Table | None:
        try:
            cells = csv.read_csv(
                pa.py_buffer(block),
                csv.ReadOptions(
                    use_threads=False, block_size=len(block) + 1, column_names=self._cells
                ),
                csv.ParseOptions(delimiter=self._delimiter, ignore_empty_lines=False),
                csv.ConvertOptions(
                    check_utf8=False,
                    column_types=self._schema,
                    null_values=[""],
                    strings_can_be_null=True,
                ),
            )
        except pa.ArrowInvalid:
            return None
        if b'"' in block and not self._are_quotes_regular(block, cells):
            return None
        return None if self._has_filler(cells) else cells

    def _are_quotes_regular(self, block: bytes, cells: pa.Table) -> bool:
        """Whether every quote opens at the start of a field, and closes on the same line."""
        padded_quote = rf'(^|[\n{re.escape(self._delimiter)}]) +"'.encode()
        return (
            block.count(b'"') % 2 == 0
            and block.count(b"\n") == len(cells)
            and "\n" not in (cells[-1][-1].as_py() or "")
            and not (b' "' in block and re.search(padded_quote, block))
        )

    def _has_filler(self, cells: pa.Table) -> bool:
        """An empty row, a ruled line, a row of totals or another header."""
        first = self._header.first_used
        signs = (
            reduce(pc.and_, map(pc.is_null, cells.columns)),
            pc.is_in(cells[first], pa.array([name for name in self._header.names if name])),
            pc.starts_with(cells[first], "--"),
            pc.is_in(cells[0], pa.array(TOTALS)),
        )
        return any(pc.any(sign).as_py() for sign in signs)

    def _numbered(self, cells: pa.Table, first_line: int) -> pa.Table:
        lines = pc.cumulative_sum(pa.repeat(1, len(cells)), start=first_line - 1)
        notes = [pa.nulls(len(cells), pa.string())] * len(NOTE_COLUMNS[1:])
        return pa.table([lines, *notes, *cells.columns], schema=self._schema)

    def _read_forgivingly(self, file: BinaryIO, size: int, line: int) -> tuple[pa.Table, int]:
        """Read the block just passed again, to the end of its last record. Give the next line."""
        end = file.tell()
        file.seek(end - size)
        records = []
        for record in self._forgiving((raw.decode().removesuffix("\n") for raw in file), line):
            records.append(record)
            if file.tell() >= end:
                break
        columns = list(zip(*data_rows(self._reading, self._header, records), strict=True))
        rows = pa.table(columns or [()] * len(self._schema), schema=self._schema)
        return rows, records[-1].line + records[-1].text.count("\n") + 1
