"""What openpyxl's streaming reader leaves out of a sheet: merged cells, and formulas never run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import IO

from defusedxml.ElementTree import iterparse
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from fleetgauge.ingest import limits

# What a spreadsheet itself shows for a value that is not available.
NO_VALUE = "#N/A"

Cells = list[str | None]


@dataclass
class SheetLayout:
    """Rows count from 1, and columns from 0."""

    merges: dict[int, list[tuple[range, int]]] = field(default_factory=lambda: defaultdict(list))
    """First row → the columns and the last row of each merged range."""
    formulas: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    """Row → the columns whose formula has no stored value."""

    def completed(self, rows: Iterable[Cells]) -> Iterator[tuple[int, Cells]]:
        """The rows that have a value of their own, with each cell as the sheet displays it."""
        merged: dict[int, tuple[str | None, int]] = {}
        for number, own in enumerate(rows, start=1):
            cells = dict(enumerate(own))
            # Formulas are filled down past the last record.
            if any(own):
                cells |= dict.fromkeys(self.formulas.get(number, ()), NO_VALUE)
            merged = {at: held for at, held in merged.items() if held[1] >= number}
            # One text across a row is a title or a comment.
            is_banner = not merged and sum(map(bool, own)) == 1
            for columns, last in self.merges.get(number, ()):
                spread = columns[:1] if is_banner else columns
                merged |= dict.fromkeys(spread, (cells.get(columns.start), last))
            if any(own):
                cells |= {at: text for at, (text, _) in merged.items()}
                yield number, [cells.get(at) for at in range(max(cells) + 1)]


def read_layout(xml: IO[bytes]) -> SheetLayout:
    layout, row = SheetLayout(), 0
    for _, element in iterparse(xml):
        if element.tag.endswith("}row"):
            row, column = int(element.get("r", row + 1)), 0
            for cell in element:
                column = coordinate_to_tuple(cell.attrib["r"])[1] if cell.get("r") else column + 1
                # A formula that gave empty text has the type `str`.
                is_unrun = cell.find("{*}f") is not None and not cell.findtext("{*}v")
                if (
                    is_unrun
                    and cell.get("t") not in ("str", "inlineStr")
                    and column <= limits.TABLE_COLUMNS
                ):
                    layout.formulas[row].append(column - 1)
            element.clear()
        elif element.tag.endswith("}mergeCell"):
            left, top, right, bottom = range_boundaries(element.attrib["ref"])
            if left and top and right and bottom:
                columns = range(left - 1, min(right, limits.TABLE_COLUMNS))
                layout.merges[top].append((columns, bottom))
    return layout
