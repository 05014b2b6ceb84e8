"""The review as a workbook: a sheet for each section, with numbers that are numbers."""

import io
import math
from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from fleetgauge.app.review.cells import Cell, Number, Span, Word, are_numbers, text_of
from fleetgauge.app.review.document import Block, Chart, Document, Paragraph, Table, one_line

_COLOURS = {"good": "00684A", "bad": "B03A00", "quiet": "5C5C5C", "id": "5C5C5C"}
_NARROWEST, _WIDEST = 13, 60
_TEXT_COLUMNS = 8
_LINE_POINTS = 15


def render(document: Document) -> bytes:
    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    workbook.properties.title, workbook.properties.creator = document.title, "fleetgauge"
    banner = [Paragraph(document.banner, "warning")] if document.banner else []
    opening = [Paragraph(document.subtitle, "note"), *banner, *document.opening]
    _fill(workbook.create_sheet("Summary"), document.title, opening)
    for section in document.sections:
        as_of = [Paragraph(f"{section.as_of}.", "warning")] if section.as_of else []
        sheet = workbook.create_sheet(section.title)
        _fill(sheet, f"{section.title}: {document.title}", [*banner, *as_of, *section.blocks])
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def _fill(sheet: Worksheet, title: str, blocks: Sequence[Block]) -> None:
    sheet.sheet_view.showGridLines = False
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.page_setup.fitToPage = True
    _put(sheet, 1, 1, title, Font(bold=True, size=14))
    widths = dict.fromkeys(range(1, _TEXT_COLUMNS + 1), _NARROWEST)
    paragraphs, row = {}, 3
    for block in blocks:
        if isinstance(block, Paragraph):
            paragraphs[row] = block
            row += 1
        elif table := block.figures if isinstance(block, Chart) else block:
            row = _table(sheet, row + (row - 1 in paragraphs), table, widths) + 1
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = width
    line = sum(widths[column] for column in range(1, _TEXT_COLUMNS + 1))
    for row, paragraph in paragraphs.items():
        font = Font(bold=paragraph.kind == "warning", italic=paragraph.kind == "note")
        _put(sheet, row, 1, paragraph.text, font, Alignment(wrap_text=True, vertical="top"))
        sheet.merge_cells(start_row=row, end_row=row, start_column=1, end_column=_TEXT_COLUMNS)
        # A spreadsheet doesn't grow a merged row to fit its text.
        sheet.row_dimensions[row].height = _LINE_POINTS * math.ceil(len(paragraph.text) / line) + 4


def _table(sheet: Worksheet, row: int, table: Table, widths: dict[int, int]) -> int:
    """Write it from a row on, and return the row after it."""
    if table.title:
        _put(sheet, row, 1, table.title, Font(bold=True, size=12))
        row += 1
    for number, (name, cells) in enumerate(_columns(table), start=1):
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


def _columns(table: Table) -> list[tuple[str, Sequence[Cell]]]:
    columns: list[tuple[str, Sequence[Cell]]] = []
    for name, cells in zip(table.header, zip(*table.all_rows, strict=True), strict=True):
        if any(isinstance(cell, Span) for cell in cells):
            columns += [
                (f"{name}, {end}", [getattr(cell, end, "") for cell in cells])
                for end in ("low", "high")
            ]
        else:
            columns.append((name, cells))
    return columns


def _put(
    sheet: Worksheet, row: int, column: int, cell: Cell, font: Font, side: Alignment | None = None
) -> None:
    target = sheet.cell(row, column)
    target.font, target.alignment = font, side or Alignment()
    if isinstance(cell, Number) and cell.value is not None:
        target.value, target.number_format = cell.value, cell.sheet_format
    elif text := one_line(text_of(cell)):
        target.value = text
        # openpyxl would store text that starts with = as a formula, and so would an edit of it.
        target.data_type, target.quotePrefix = "s", text.startswith(("=", "+", "-", "@"))
