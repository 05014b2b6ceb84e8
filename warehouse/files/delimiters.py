"""The search for the header and delimiter of a CSV file, which may have title rows above it."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

DELIMITERS = ",;\t|"
HEADER_SEARCH_ROWS = 50
TABLE_COLUMNS = 1_000


class Split(NamedTuple):
    number: int
    line: str
    delimiter: str
    cells: list[str]


def header_candidates(text: str) -> Iterator[Split]:
    """Each of the first lines, split by each delimiter. The caller knows a header by its cells."""
    lines = islice(io.StringIO(text, newline=None), HEADER_SEARCH_ROWS)
    for number, line in enumerate(lines, start=1):
        for delimiter in DELIMITERS:
            yield Split(number, line, delimiter, split_line(line, delimiter))


def split_line(line: str, delimiter: str) -> list[str]:
    """Its cells, up to one more than a table may have."""
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
    return cells[: TABLE_COLUMNS + 1]
