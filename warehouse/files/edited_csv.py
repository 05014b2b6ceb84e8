"""Small CSV files that people edit, read however their spreadsheet saved them."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.files.delimiters import header_candidates
from fleetgauge.warehouse.files.edited_text import read_edited_text


@dataclass(frozen=True)
class Layout:
    header_line: int
    delimiter: str
    columns: list[str]


def find_layout(path: Path, text: str, required: tuple[str, ...]) -> Layout:
    """The first line that names the required columns. What is above it is a title."""
    for number, _, delimiter, cells in header_candidates(text):
        columns = [re.sub(r"[\W_]+", "_", cell.lower()).strip("_") for cell in cells]
        if set(required) <= set(columns):
            if twice := [name for name in columns if name and columns.count(name) > 1]:
                raise DataError(path, f"two columns are named {twice[0]}; remove one", number)
            return Layout(number, delimiter, columns)
    raise DataError(path, f"the header must name the columns {', '.join(required)}", 1)


def read_rows(path: Path, required: tuple[str, ...]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row with its line. A file that is missing or empty has none."""
    text = read_edited_text(path) if path.exists() else ""
    if not text.strip():
        return
    layout = find_layout(path, text, required)
    header, above = layout.columns, layout.header_line
    lines = io.StringIO(text, newline=None).readlines()[above:]
    reader = csv.reader(lines, delimiter=layout.delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            line, cells = above + reader.line_num, [cell.strip() for cell in row]
            if not any(cells) or cells[0].startswith("# "):
                continue
            if any(cells[len(header) :]):
                cause = "the row has more fields than the header; quote a phrase with a comma"
                raise DataError(path, cause, line)
            yield line, dict(zip(header, cells + [""] * len(header), strict=False))
    except csv.Error as error:
        raise DataError(path, f"it is not valid CSV ({error})", above + reader.line_num) from None
