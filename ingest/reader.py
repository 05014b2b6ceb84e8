"""What a reader is given, and what it gives back.

A reader only finds the fields. Typing, time zones, row rules and rejects are done for it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from itertools import chain, count, islice

import duckdb
import pyarrow as pa

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.schema import RawTable
from fleetgauge.ingest.text.content import Copy, Head
from fleetgauge.ingest.text.line_stream import LineStream
from fleetgauge.ingest.zones import Zones
from fleetgauge.warehouse.errors import DataError

NOTE_COLUMNS = ("source_line", "source_text", "source_problem", "source_remark")
_BATCH_ROWS = 20_000
_FEW_ROWS = 1_000
_table_numbers = count()


@dataclass(frozen=True)
class Rows:
    """Rows for one raw table, as a DuckDB query.

    The query has `source_line` and any of the table's columns, as text or already typed. A
    TIMESTAMP is a local time and a TIMESTAMPTZ an exact one. It may also have `source_problem`
    (reject this row, for this reason), `source_remark` (keep it, but warn) and `source_text`
    (what the rejects file shows of it).
    """

    table: RawTable
    query: str
    comma_may_be_decimal: bool = False
    """The file is of a kind in which `1.234` could mean 1234."""
    is_by_product: bool = False
    """The rows restate others from the same file, so they add nothing to its count or remarks."""
    is_few: bool = False
    """The query reads a small scratch table and does nothing else."""
    is_columnar: bool = False
    """The source is columnar, so scanning one column is cheap."""
    is_plain: bool = False
    """The rows are from a plain table, whose records may be much older than a tool's."""


@dataclass
class Reading:
    """One file on its way in."""

    name: str
    head: Head
    copy: Copy
    options: ReadOptions
    zones: Zones
    modified_at: datetime
    db: duckdb.DuckDBPyConnection
    warnings: list[str] = field(default_factory=list)
    has_local_times: bool = False
    """Set by the readers of tools that print their host's local time, with no zone."""
    is_sighting: bool = False
    """It is a snapshot that states no time, so the same content at another time is new data."""

    @property
    def start_at(self) -> datetime | None:
        """The midnight that begins `--start-date`, in UTC."""
        day = self.options.start_date
        return self.zones.to_utc(datetime.combine(day, time())) if day else None

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def assumed_time(self) -> datetime:
        """When a snapshot that has no time was taken: `--as-of`, else the file's own time."""
        if self.options.as_of:
            return self.options.as_of
        self.warn_of_file_time()
        return self.modified_at

    def warn_of_file_time(self) -> None:
        self.is_sighting = True
        self.warn(
            "where it holds no time, its modification time "
            f"({self.modified_at:%Y-%m-%d %H:%M} UTC) is used; give another with --as-of"
        )

    def refuse(self, cause: str, line: int | None = None) -> DataError:
        """The error to raise to refuse the whole file. `cause` should say how to fix it."""
        return DataError(self.name, cause, line)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, for formats that are always small."""
        with self.copy.path.open(encoding="utf-8", newline="\n") as file:
            for number, line in enumerate(file, start=1):
                yield number, line.removesuffix("\n")

    def lines_query(self) -> str:
        """A scan with the columns `source_line` and `line`, for formats that can be large."""
        self.db.register("file_lines", LineStream(self.copy.path))
        return "select source_line, line from file_lines"

    def records(self, table: RawTable, records: Iterable[Mapping[str, object]]) -> Rows:
        """Rows from Python: mappings with the keys that `Rows` describes."""
        names = [*(column.name for column in table.columns), *NOTE_COLUMNS]
        rows = ([record.get(name) for name in names] for record in records)
        first = list(islice(rows, _FEW_ROWS))
        loaded = self.load(names, chain(first, rows))
        return Rows(table, f"from {loaded}", is_few=len(first) < _FEW_ROWS)

    def load(self, names: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
        """Put rows in a scratch table with a text column for each name, and return its name."""
        name = f"loaded_{next(_table_numbers)}"
        columns = ", ".join(f'"{column}" varchar' for column in names)
        self.db.execute(f"create table {name} ({columns})")
        remaining = iter(rows)
        while batch := list(islice(remaining, _BATCH_ROWS)):
            arrays = [_as_text(cells) for cells in zip(*batch, strict=True)]
            self.db.from_arrow(pa.table(arrays, names=list(names))).insert_into(name)
        return name


def _as_text(cells: Sequence[object]) -> pa.Array:
    texts = [None if cell is None else str(cell) for cell in cells]
    try:
        return pa.array(texts, pa.string())
    except UnicodeEncodeError:
        # JSON can spell half a surrogate pair.
        return pa.array([t and t.encode(errors="replace").decode() for t in texts], pa.string())


@dataclass(frozen=True)
class Reader:
    name: str
    """The value of `--format`."""
    detect: Callable[[Head, ReadOptions], bool]
    read: Callable[[Reading], Iterable[Rows]]
    version: int = 1
    """Raise it when a fix changes the rows, so that ingesting a file again reads it again."""
