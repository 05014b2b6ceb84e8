"""A table as a CSV file, in which numbers are numbers and no text is a formula."""

import io

from fleetgauge.app.document.blocks import Table
from fleetgauge.app.document.cells import Number, text_of
from fleetgauge.warehouse.files.spreadsheet_text import write_csv


def render(table: Table) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""
    header, columns = [], []
    for name, column in table.sheet_columns:
        units = {cell.unit for cell in column if isinstance(cell, Number)}
        # Where the unit differs by row, only a cell's text can give it.
        has_one_unit = len(units) == 1
        header.append(f"{name} ({min(units)})" if has_one_unit and min(units) else name)
        columns.append(
            [c.value if has_one_unit and isinstance(c, Number) else text_of(c) for c in column]
        )
    stream = io.StringIO()
    write_csv(stream, header, zip(*columns, strict=True))
    return stream.getvalue().encode("utf-8-sig")
