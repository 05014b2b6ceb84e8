"""Tables in an xlsx workbook: every sheet that holds one."""

import re
import threading
import warnings
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from fleetgauge.ingest import limits
from fleetgauge.ingest.errors import UnknownFileError, unknown_format
from fleetgauge.ingest.plain import header as headers
from fleetgauge.ingest.plain.grid import Record, as_rows, load_records
from fleetgauge.ingest.reader import Reading, Rows
from fleetgauge.warehouse.errors import DataError

_DAMAGE = (zipfile.BadZipFile, SyntaxError, ValueError, LookupError, TypeError, EOFError, OSError)
_SHEET_ROWS = 1_048_576
# Warning filters are the whole process's, and files are read side by side.
_hiding_warnings = threading.Lock()


def read_workbook(reading: Reading) -> Iterator[Rows]:
    # Imported here because it is slow to load, and few files need it.
    import openpyxl

    with reading.copy.path.open("rb") as file, _hiding_warnings, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            _require_workbook(reading)
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
            tables = _tables(reading, workbook.worksheets)
        except _DAMAGE as error:
            cause = f"it can't be read as xlsx ({' '.join(str(error).split())[:200]})"
            raise reading.refuse(f"{cause}; save it again") from None
    yield from tables


def _require_workbook(reading: Reading) -> None:
    with zipfile.ZipFile(reading.copy.path) as archive:
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise UnknownFileError(reading.name, "it is a zip archive but no xlsx; unpack it first")
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            cause = f"it unpacks to over {limits.WORKBOOK_BYTES // limits.MIB} MiB"
            raise reading.refuse(f"{cause}, which is the limit; save it as CSV")


def _tables(reading: Reading, sheets: list[Any]) -> list[Rows]:
    tables, passed_over = [], {}
    for sheet in sheets:
        # Some writers state a size that would cut the sheet short.
        sheet.reset_dimensions()
        records = _records(reading, sheet)
        start = list(islice(records, limits.HEADER_SEARCH_ROWS))
        named = [(0, list(reading.options.columns))] if reading.options.columns else [
            (record.line, [cell or "" for cell in record.cells]) for record in start
        ]  # fmt: skip
        readings = (h for n, names in named for h in headers.readings(n, names, reading.options))
        try:
            header = headers.choose(reading.name, readings, reading.options)
        except DataError as error:
            passed_over[sheet.title] = error
            continue
        below = (record for record in chain(start, records) if record.line > header.line)
        tables.append(as_rows(reading, header, load_records(reading, header, below)))
    if not tables:
        telling = (error for error in passed_over.values() if error.line is not None)
        raise next(telling, unknown_format(reading.name))
    for title, reason in passed_over.items():
        reading.warn(f"the sheet '{title}' is not read: {reason.cause.split(';')[0]}")
    return tables


def _records(reading: Reading, sheet: Any) -> Iterator[Record]:
    for number, row in enumerate(sheet.iter_rows(), start=1):
        if number > _SHEET_ROWS or len(row) > limits.TABLE_COLUMNS * 20:
            raise reading.refuse(f"the sheet '{sheet.title}' is larger than xlsx allows")
        cells = [_shown(cell) for cell in row[: limits.TABLE_COLUMNS]]
        if any(cells):
            yield Record(number, cells, f"{sheet.title}: " + ",".join(c or "" for c in cells))


def _shown(cell: Any) -> str | None:
    """A cell's text. A number keeps the zeros that its format shows, as in 007 and 1.10."""
    value = cell.value
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if digits := re.fullmatch(r"(0+)(?:\.(0+))?", cell.number_format or ""):
        shown = f"{value:0{len(digits[0])}.{len(digits[2] or '')}f}"
        if float(shown) == value:
            return shown
    return str(int(value)) if float(value).is_integer() else repr(value)
