"""A document as a workbook: a sheet for each section, with numbers that are numbers."""

import io
import math
from collections.abc import Iterable

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from fleetgauge.app.document.blocks import (
    Blocks,
    Caveat,
    Chart,
    Document,
    Facts,
    Lines,
    Paragraph,
    Printed,
    Table,
    for_print,
    one_line,
)
from fleetgauge.app.document.cells import Cell, Number, Word, are_numbers, text_of

_COLOURS = {"good": "00684A", "bad": "B03A00", "quiet": "5C5C5C", "id": "5C5C5C"}
_NARROWEST, _WIDEST = 13, 60
_TEXT_COLUMNS = 8
_LINE_POINTS = 15


def render(document: Document) -> bytes:
    workbook = _workbook(document.title)
    banner = [Caveat(document.banner)] if document.banner else []
    opening = [Paragraph(document.subtitle, "note"), *banner, *document.opening]
    _fill(workbook.create_sheet("Summary"), document.title, opening)
    for section in document.sections:
        as_of = [Caveat(f"{section.as_of}.")] if section.as_of else []
        sheet = workbook.create_sheet(section.title)
        _fill(sheet, f"{section.title}: {document.title}", [*banner, *as_of, *section.blocks])
    return _saved(workbook)


def render_tables(title: str, tables: Iterable[Table]) -> bytes:
    """A plain sheet for each table, with its header in the first row, for filters and programs."""
    workbook = _workbook(title)
    for table in tables:
        sheet = workbook.create_sheet(table.title)
        sheet.freeze_panes = "A2"
        for number, (name, cells) in enumerate(table.sheet_columns, start=1):
            _put(sheet, 1, number, name, Font(bold=True))
            for row, cell in enumerate(cells, start=2):
                _put(sheet, row, number, cell)
            longest = max(len(text_of(cell)) for cell in (name, *cells))
            sheet.column_dimensions[get_column_letter(number)].width = min(longest + 3, 2 * _WIDEST)
    return _saved(workbook)


def _workbook(title: str) -> Workbook:
    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    workbook.properties.title, workbook.properties.creator = one_line(title), "fleetgauge"
    return workbook


def _saved(workbook: Workbook) -> bytes:
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def _fill(sheet: Worksheet, title: str, blocks: Blocks) -> None:
    sheet.sheet_view.showGridLines = False
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.page_setup.fitToPage = True
    _put(sheet, 1, 1, title, Font(bold=True, size=14))
    widths = dict.fromkeys(range(1, _TEXT_COLUMNS + 1), _NARROWEST)
    paragraphs, row = {}, 3
    for block in for_print(blocks):
        if isinstance(block, Table):
            row = _table(sheet, row + (row - 1 in paragraphs), block, widths) + 1
            continue
        for paragraph in _paragraphs(block):
            paragraphs[row] = paragraph
            row += 1
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = width
    line = sum(widths[column] for column in range(1, _TEXT_COLUMNS + 1))
    for row, (text, font) in paragraphs.items():
        _put(sheet, row, 1, text, font, Alignment(wrap_text=True, vertical="top"))
        sheet.merge_cells(start_row=row, end_row=row, start_column=1, end_column=_TEXT_COLUMNS)
        # A spreadsheet doesn't grow a merged row to fit its text.
        sheet.row_dimensions[row].height = _LINE_POINTS * math.ceil(len(text) / line) + 4


def _paragraphs(block: Printed) -> list[tuple[str, Font]]:
    match block:
        case Facts():
            return [(f"{fact.label}: {fact.line}", Font()) for fact in block.facts]
        case Lines():
            return [(block.title, Font(bold=True)), *((line, Font()) for line in block.lines)]
        case Paragraph():
            return [(block.text, Font(italic=block.kind == "note"))]
        case Table() | Chart():
            return []
    return [(block.text, Font(bold=True))]


def _table(sheet: Worksheet, row: int, table: Table, widths: dict[int, int]) -> int:
    """Write it from a row on, and return the row after it."""
    if table.title:
        _put(sheet, row, 1, table.title, Font(bold=True, size=12))
        row += 1
    for number, (name, cells) in enumerate(table.sheet_columns, start=1):
        side = Alignment("right" if are_numbers(cells) else "left", "top", wrap_text=True)
        _put(sheet, row, number, name, Font(bold=True), side)
        sheet.cell(row, number).border = Border(bottom=Side("thin"))
        for offset, cell in enumerate(cells, start=1):
            colour = _COLOURS[cell.tone] if isinstance(cell, Word) else None
            font = Font(bold=offset > len(table.rows), color=colour)
            _put(sheet, row + offset, number, cell, font, side)
        longest = max(len(text_of(cell)) for cell in cells) + 3
        widths[number] = min(max(widths.get(number, _NARROWEST), longest), _WIDEST)
    return row + len(table.all_rows) + 1


def _put(
    sheet: Worksheet,
    row: int,
    column: int,
    cell: Cell,
    font: Font | None = None,
    side: Alignment | None = None,
) -> None:
    target = sheet.cell(row, column)
    if font:
        target.font, target.alignment = font, side or Alignment()
    if isinstance(cell, Number) and cell.value is not None:
        target.value, target.number_format = cell.value, cell.sheet_format
    elif text := one_line(text_of(cell)):
        target.value = text
        # openpyxl would store text that starts with = as a formula, and so would an edit of it.
        target.data_type, target.quotePrefix = "s", text.startswith(("=", "+", "-", "@"))
