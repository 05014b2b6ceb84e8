"""Reads back the figures that app/wording has put into words, so that a column of them sorts."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal

from fleetgauge.app import wording

_NUMBER = r"[+-]?(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]{0,14}|0)(?:\.[0-9]+)?"
# Such as 1,234 or 12.5%, 3.2 h, 1.20 (0.95 to 1.51), 7 of 18.
_FIGURE = re.compile(rf"({_NUMBER})(%|x| [A-Za-z-]+)?(?: \(.*\)| (?:to|of) .*)?")
_SECONDS = {" s": 1, " min": 60, " h": 3_600, " d": 86_400}
_BLANKS = ("", "-", wording.UNKNOWN, None)


def sort_keys(cells: Sequence[object]) -> list[float | None] | None:
    """A number for each cell, if all are figures of one unit or blank. No two texts share one."""
    texts = {cell for cell in cells if cell not in _BLANKS}
    found = [isinstance(text, str) and _FIGURE.fullmatch(text) for text in texts]
    figures = [match for match in found if match]
    units = {match[2] for match in figures}
    if not figures or not all(found) or (len(units) > 1 and not units <= _SECONDS.keys()):
        return None
    keys: dict[object, float] = {}
    last = -math.inf
    for value, text in sorted(
        (float(match[1].replace(",", "")) * _SECONDS.get(match[2], 1), match[0])
        for match in figures
    ):
        last = keys[text] = max(value, math.nextafter(last, math.inf))
    return [keys.get(cell) for cell in cells]


def bare(cells: Sequence[object]) -> list[object]:
    """For a spreadsheet: 1,234 as a number. Its digits are kept, as 570.10 may be a version."""
    return [
        Decimal(cell.replace(",", ""))
        if isinstance(cell, str) and re.fullmatch(_NUMBER, cell)
        else cell
        for cell in cells
    ]
