"""A table's cells. A number keeps its value beside its text, so a spreadsheet can sum it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from fleetgauge.app import wording

Tone = Literal["good", "bad", "quiet", "id"]


@dataclass(frozen=True)
class Number:
    value: float | date | None
    text: str
    sheet_format: str


@dataclass(frozen=True)
class Span:
    """An interval. A spreadsheet gives it two columns."""

    low: Number
    high: Number

    @property
    def text(self) -> str:
        if self.low.value is None:
            return wording.UNKNOWN
        if self.high.value is None:
            return f"at least {self.low.text}"
        return f"{self.low.text} to {self.high.text}"


@dataclass(frozen=True)
class Word:
    text: str
    tone: Tone


Cell = str | Number | Span | Word


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else cell.text


def are_numbers(column: Sequence[Cell]) -> bool:
    return any(
        isinstance(cell, Span) or (isinstance(cell, Number) and not isinstance(cell.value, date))
        for cell in column
    )


def whole(value: float | None) -> Number:
    is_small = value is not None and 0 < value < 10 and value != int(value)
    return Number(value, wording.whole(value), "0.0##" if is_small else "#,##0")


def rate(value: float | None) -> Number:
    return Number(value, wording.rate(value), "#,##0.00")


def percent(share: float | None, decimals: int = 2) -> Number:
    return Number(share, wording.percent(share, decimals), f"0.{'0' * decimals}".strip(".") + "%")


def signed(value: float | None, decimals: int = 2, unit: str = "") -> Number:
    digits = f"#,##0.{'0' * decimals}".strip(".") + (f'"{unit}"' if unit else "")
    if value is None:
        return Number(None, wording.UNKNOWN, digits)
    text = f"{value:+,.{decimals}f}" if round(value, decimals) else f"{0:.{decimals}f}"
    return Number(value, text + unit, f"+{digits};-{digits};{digits}")


def points(change: float | None) -> Number:
    """A change of a share, in percentage points."""
    return signed(None if change is None else 100 * change, 2, " pt")


def when(moment: date) -> Number:
    if isinstance(moment, datetime):
        return Number(moment, f"{moment:%Y-%m-%d %H:%M}", "yyyy-mm-dd hh:mm")
    return Number(moment, f"{moment}", "yyyy-mm-dd")


def difference(now: float | None, before: float | None) -> float | None:
    return None if now is None or before is None else now - before
