"""CSV that a spreadsheet opens without running any of it."""

import csv
from collections.abc import Iterable, Sequence
from typing import TextIO

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(stream: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write rows, putting an apostrophe before any text that would be taken for a formula."""
    writer = csv.writer(stream)
    writer.writerow(map(inert, header))
    writer.writerows(map(inert, row) for row in rows)


def as_typed(cell: str) -> str:
    """A cell's text without the apostrophe that `inert` put before it."""
    return cell[1:] if cell == inert(cell[1:]) else cell


def inert(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip(" \n").startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell
