"""Tables in an xlsx workbook: every sheet that holds one."""

import re
import threading
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from fleetgauge.ingest import limits
from fleetgauge.ingest.errors import UnknownFileError, unknown_format
from fleetgauge.ingest.plain.grid import Record, as_rows, find_heading, load_records
from fleetgauge.ingest.plain.selection import OtherColumnsError
from fleetgauge.ingest.reader import Reading, Rows
from fleetgauge.warehouse.errors import DataError

_SHEET_ROWS = 1_048_576
_HIDDEN = "it is hidden"
_UNRUN_FORMULA = "a formula has no stored value; open the workbook in a spreadsheet, and save it"
# Warning filters are the whole process's, and files are read side by side.
_hiding_warnings = threading.Lock()


def read_workbook(reading: Reading) -> Iterator[Rows]:
    # Imported here because openpyxl is slow to load, and few files need it.
    from openpyxl.reader.excel import ExcelReader

    with reading.copy.path.open("rb") as file, _hiding_warnings, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with _refusing_damage(reading):
            _require_workbook(reading)
            book = ExcelReader(file, read_only=True, data_only=True)
            book.read()
        tables = _tables(reading, book)
    yield from tables


@contextmanager
def _refusing_damage(reading: Reading) -> Iterator[None]:
    """openpyxl passes on whatever its zip, XML and number parsers raise."""
    try:
        yield
    except (DataError, MemoryError):
        raise
    except Exception as error:
        cause = f"it is a damaged workbook or zip archive ({' '.join(str(error).split())[:200]})"
        raise reading.refuse(f"{cause}; save or copy it again") from None


def _require_workbook(reading: Reading) -> None:
    with zipfile.ZipFile(reading.copy.path) as archive:
        if not any(name.startswith("xl/") for name in archive.namelist()):
            cause = "it is a zip file but no xlsx; save a table as xlsx, or an archive as a file"
            raise UnknownFileError(reading.name, cause)
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            cause = f"it unpacks to over {limits.WORKBOOK_BYTES // limits.MIB} MiB"
            raise reading.refuse(f"{cause}, which is the limit; save it as CSV")


def _tables(reading: Reading, book: Any) -> list[Rows]:
    tables, passed_over = [], {}
    for sheet in book.wb.worksheets:
        if sheet.sheet_state != "visible":
            passed_over[sheet.title] = DataError(reading.name, _HIDDEN)
            continue
        records = _records(reading, book, sheet)
        start = list(islice(records, limits.HEADER_SEARCH_ROWS))
        named = [(0, list(reading.options.columns))] if reading.options.columns else [
            (record.line, [cell or "" for cell in record.cells]) for record in start
        ]  # fmt: skip
        try:
            header = find_heading(reading.name, named, reading.options)
        except DataError as error:
            passed_over[sheet.title] = error
            continue
        below = (record for record in chain(start, records) if record.line > header.line)
        grid = load_records(reading, header, below)
        try:
            tables.append(as_rows(reading, header, grid))
        except OtherColumnsError as error:
            passed_over[sheet.title] = error
    if not tables:
        raise _why_none(reading, passed_over)
    for title, reason in passed_over.items():
        reading.warn(f"the sheet '{title}' is not read: {reason.cause.split(';')[0]}")
    return tables


def _why_none(reading: Reading, passed_over: dict[str, DataError]) -> DataError:
    if telling := [error for error in passed_over.values() if error.line is not None]:
        return telling[0]
    if hidden := [title for title, error in passed_over.items() if error.cause == _HIDDEN]:
        cause = f"no visible sheet holds a table; to read the sheet '{hidden[0]}', unhide it"
        return UnknownFileError(reading.name, cause)
    return next(iter(passed_over.values()), unknown_format(reading.name))


def _records(reading: Reading, book: Any, sheet: Any) -> Iterator[Record]:
    from fleetgauge.ingest.plain.sheet_layout import read_layout

    with _refusing_damage(reading):
        parts = {listed.name: part.target for listed, part in book.parser.find_sheets()}
        with book.archive.open(parts[sheet.title]) as xml:
            layout = read_layout(xml)
        for number, cells in layout.completed(_rows(reading, sheet)):
            text = f"{sheet.title}: " + ",".join(cell or "" for cell in cells)
            remark = _UNRUN_FORMULA if number in layout.formulas else None
            yield Record(number, cells, text, remark=remark)


def _rows(reading: Reading, sheet: Any) -> Iterator[list[str | None]]:
    # Some writers state a size that would cut the sheet short.
    sheet.reset_dimensions()
    for number, row in enumerate(sheet.iter_rows(), start=1):
        if number > _SHEET_ROWS or len(row) > limits.TABLE_COLUMNS * 20:
            raise reading.refuse(f"the sheet '{sheet.title}' is larger than xlsx allows")
        yield [_shown(cell) for cell in row[: limits.TABLE_COLUMNS]]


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
