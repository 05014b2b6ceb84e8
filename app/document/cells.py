"""A table's cells. A number keeps its value beside its text, so it sorts and sums as a number."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal

from fleetgauge.app import wording

Tone = Literal["good", "bad", "quiet", "id"]


@dataclass(frozen=True)
class Number:
    """A spreadsheet gets `value`, and everything else shows `text`."""

    value: float | date | None
    text: str
    sheet_format: str = "General"
    unit: str = ""
    """Of `value`, where the column's heading doesn't give it."""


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
class Estimate:
    """A figure with its interval in brackets. A spreadsheet gives it three columns."""

    value: Number
    interval: Span

    @property
    def text(self) -> str:
        is_bare = self.interval.low.value is None
        return self.value.text if is_bare else f"{self.value.text} ({self.interval.text})"


@dataclass(frozen=True)
class Phrase:
    """Words that sort by a number, such as "7 of 18". A spreadsheet gets the words."""

    order: float | None
    text: str


@dataclass(frozen=True)
class Word:
    text: str
    tone: Tone


Cell = str | Number | Span | Estimate | Phrase | Word
"""A `str` is always text, even if it has only digits, as a serial may."""
Write = Callable[[float | None], Number]
"""Makes a figure's cell, as `whole` and `percent` do."""


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else cell.text


def order_of(cell: Cell) -> float | None:
    """The number that it sorts by. A date has none, as its text sorts in order."""
    match cell:
        case Number(value=value) if value is not None and not isinstance(value, date):
            return float(value)
        case Span():
            return order_of(cell.low)
        case Estimate():
            return order_of(cell.value)
        case Phrase():
            return cell.order
    return None


def are_numbers(column: Sequence[Cell]) -> bool:
    return any(
        not isinstance(cell, str | Word) and not isinstance(getattr(cell, "value", 0), date | None)
        for cell in column
    )


def for_sheet(heading: str, column: Sequence[Cell]) -> list[tuple[str, Sequence[Cell]]]:
    """A column as the columns of a spreadsheet, which hold one number to a cell."""
    spans = [cell.interval if isinstance(cell, Estimate) else cell for cell in column]
    if not any(isinstance(cell, Span) for cell in spans):
        return [(heading, column)]
    rest = [
        cell.value if isinstance(cell, Estimate) else "" if isinstance(cell, Span) else cell
        for cell in column
    ]
    ends = [
        (f"{heading}, {end}", [getattr(cell, end, "") for cell in spans]) for end in ("low", "high")
    ]
    return [*([(heading, rest)] if any(rest) else []), *ends]


def number(value: float | None, spec: str = ",", suffix: str = "") -> Number:
    """In one of Python's formats, such as ".1f"."""
    text = wording.UNKNOWN if value is None else f"{value:{spec}}{suffix}"
    return Number(value, text, unit="fraction" if spec.endswith("%") else suffix.strip())


def optional(write: Write, value: float | None) -> Cell:
    """Empty where the figure doesn't apply, which is not the same as unknown."""
    return "" if value is None else write(value)


def span(write: Write, low: float | None, high: float | None) -> Span:
    return Span(write(low), write(high))


def ratio_span(low: float | None, high: float | None) -> Span:
    """From zero with no upper limit, a ratio's interval says nothing, so it is unknown."""
    return span(rate, low if low or high is not None else None, high)


def estimate(write: Write, value: float | None, low: float | None, high: float | None) -> Estimate:
    return Estimate(write(value), span(write, low, high))


def whole(value: float | None) -> Number:
    is_small = value is not None and 0 < value < 10 and value != int(value)
    return Number(value, wording.whole(value), "0.0##" if is_small else "#,##0")


def rate(value: float | None) -> Number:
    return Number(value, wording.rate(value), "#,##0.00")


def percent(share: float | None, decimals: int = 2) -> Number:
    sheet_format = f"0.{'0' * decimals}".strip(".") + "%"
    return Number(share, wording.percent(share, decimals), sheet_format, "fraction")


def signed(value: float | None, decimals: int = 2, unit: str = "") -> Number:
    digits = f"#,##0.{'0' * decimals}".strip(".") + (f'"{unit}"' if unit else "")
    if value is None:
        return Number(None, wording.UNKNOWN, digits, unit.strip())
    text = f"{value:+,.{decimals}f}" if round(value, decimals) else f"{0:.{decimals}f}"
    return Number(value, text + unit, f"+{digits};-{digits};{digits}", unit.strip())


def points(change: float | None) -> Number:
    """A change of a share, in percentage points."""
    return signed(None if change is None else 100 * change, 2, " pt")


def when(moment: date | None) -> Number:
    if moment is None:
        return Number(None, "")
    if isinstance(moment, datetime):
        return Number(moment, f"{moment:%Y-%m-%d %H:%M}", "yyyy-mm-dd hh:mm")
    return Number(moment, f"{moment}", "yyyy-mm-dd")


def exact(value: object, missing: str = "") -> Cell:
    """A value from a query, with all its digits. Its type decides its cell."""
    match value:
        case None:
            return Number(None, missing)
        case datetime():
            return Number(value, str(value), "yyyy-mm-dd hh:mm:ss")
        case int() | float():
            return Number(value, str(value))
        case Decimal():
            return Phrase(float(value), f"{value:f}")
    return str(value)


def rows_of(frame: Any) -> list[Any]:
    """A data frame's rows as named tuples, with None for NaN, as the functions above expect."""
    return list(frame.astype(object).where(frame.notna(), None).itertuples())


def difference(now: float | None, before: float | None) -> float | None:
    return None if now is None or before is None else now - before
