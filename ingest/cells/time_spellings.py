"""The ways people write a date and time, each respelled as ISO 8601.

A general date parser would guess where this must refuse, and would fill gaps from today's date.
"""

import calendar
import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from zoneinfo import ZoneInfo

from fleetgauge.ingest.options import TIME_UNITS

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    name[:length]: number
    for number, name in enumerate(_MONTH_NAMES.split(), start=1)
    for length in (3, 4, len(name))
}
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ", re.IGNORECASE)
# Go writes `+0100 CET`, and JavaScript `GMT+0100 (Central European Time)`.
_NAME_AFTER_OFFSET = re.compile(r"(?<=[ T][+-]\d{4}) ([A-Z]{3,4}|\([A-Za-z ]+\))$")
_CLOCK = re.compile(
    r"(?:T|,? (?:at )?)(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)"
    r"(?:[.,](?P<fraction>\d+))?)?|(?= ?[ap]\.?m))(?: ?(?P<half>[ap])\.?m\.?)?"
    r"(?: ?(?P<zone>Z|(?:UTC|GMT)?[+-]\d\d?(?::?\d\d)?|[A-Z]{3,4}|[A-Z]+(?:/[A-Z_-]+)+))?"
    r"(?P<year> \d{4})?$",
    re.IGNORECASE,
)
_NUMERIC_DATE = re.compile(r"(\d{1,4}) ?([-/.]) ?(\d\d?) ?\2 ?(\d{1,4})\.?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:[T _]?(\d\d)(\d\d)(\d\d)(Z?))?")
# Only abbreviations that mean one thing. CST, IST and BST don't.
_ZONE_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_ZONE_HOURS |= {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_SPREADSHEET_DAY_0 = datetime(1899, 12, 30)
_SPREADSHEET_DAYS = (32_874, 73_051)  # The years 1990 to 2099.
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class TimeDialect:
    date_order: str | None = None
    """How the file orders dates such as 01/02/2026, where that is known."""
    is_order_stated: bool = False
    """Only a stated order settles a two-digit year, since 26/01/02 has three readings."""
    origin: datetime | None = None
    unit: str | None = None
    """With both of these, a number is a time relative to the origin."""


def to_iso(text: str, dialect: TimeDialect) -> str | None:
    """Respell a time, keeping its offset if it has one. None where it isn't certainly a time."""
    try:
        return _parse(_tidy(text), dialect).isoformat()
    except (ValueError, KeyError, ArithmeticError, OSError):
        return None


def possible_orders(text: str) -> set[str] | None:
    """Of dmy and mdy, those in which a date like 01/02/2026 exists. None for other spellings."""
    found = _NUMERIC_DATE.fullmatch(_CLOCK.sub("", _tidy(text)))
    if not found or len(found[1]) > 2 or len(found[4]) != 4:
        return None
    first, second, year = int(found[1]), int(found[3]), int(found[4])
    readings = {"dmy": (second, first), "mdy": (first, second)}
    orders = {
        order
        for order, (month, day) in readings.items()
        if year and 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]
    }
    # Nobody puts the month first with dots.
    return {"dmy"} if found[2] == "." and "dmy" in orders else orders


def after(origin: datetime, amount: Decimal, unit: str) -> datetime:
    """A relative time, exact to the microsecond."""
    microseconds = amount * (TIME_UNITS[unit] // timedelta(microseconds=1))
    if abs(microseconds) > 10**17:
        raise OverflowError(amount)
    return origin + timedelta(microseconds=round(microseconds))


def _tidy(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text[:100]).replace("\u2212", "-").split())
    return _NAME_AFTER_OFFSET.sub("", _WEEKDAY.sub("", text))


def _parse(text: str, dialect: TimeDialect) -> datetime:
    is_number = re.fullmatch(r"-?\d+([.,]\d+)?([eE][+-]?\d\d?)?", text)
    if is_number and dialect.origin and dialect.unit:
        return after(dialect.origin, Decimal(text.replace(",", ".")), dialect.unit)
    if compact := _COMPACT.fullmatch(text):
        year, month, day, hour, minute, second = (int(n or 0) for n in compact.groups()[:6])
        return datetime(year, month, day, hour, minute, second, tzinfo=UTC if compact[7] else None)
    if is_number:
        return _from_number(text.replace(",", "."))
    clock = _CLOCK.search(text)
    if not clock:
        return _midnight(text, dialect)
    midnight = _midnight(text[: clock.start()] + (clock["year"] or ""), dialect)
    return (midnight + _time_of_day(clock)).replace(tzinfo=_zone(clock["zone"]))


def _from_number(text: str) -> datetime:
    number = Decimal(text)
    if _SPREADSHEET_DAYS[0] <= number < _SPREADSHEET_DAYS[1]:
        return after(_SPREADSHEET_DAY_0, round(number * 86_400, 0), "seconds")
    # A spreadsheet's 1.77E+09 has lost the digits that held the day.
    if "e" not in text.lower() or len(number.as_tuple().digits) >= 10:
        for per_second in (1, 10**3, 10**6, 10**9):
            if 6.3e8 <= number / per_second < 5e9:
                return after(_EPOCH, number / per_second, "seconds")
    raise ValueError(text)


def _midnight(text: str, dialect: TimeDialect) -> datetime:
    if numeric := _NUMERIC_DATE.fullmatch(text):
        return _numeric_date(numeric, dialect)
    words = re.split(r"[-/., ]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text.lower()))
    (month,) = (_MONTHS[word] for word in words if word.isalpha())
    day, year = (word for word in words if not word.isalpha())
    if len(day) == 4 or (len(year) == 2 and dialect.date_order == "ymd"):
        day, year = year, day
    return datetime(_full_year(year), month, int(day))


def _numeric_date(date: re.Match[str], dialect: TimeDialect) -> datetime:
    parts = date[1], date[3], date[4]
    if len(parts[0]) == 4:
        order = "ymd"
    elif dialect.date_order and (dialect.is_order_stated or len(parts[2]) == 4):
        order = dialect.date_order
    else:
        orders = possible_orders(date[0]) or set()
        (order,) = {"dmy"} if orders and int(parts[0]) == int(parts[1]) else orders
    year, month, day = (parts[order.index(letter)] for letter in "ymd")
    return datetime(_full_year(year), int(month), int(day))


def _full_year(digits: str) -> int:
    return int(digits) + {2: 1900 if int(digits) >= 69 else 2000, 4: 0}[len(digits)]


def _time_of_day(clock: re.Match[str]) -> timedelta:
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if minute > 59 or second > 60 or (hour, minute, second) > (24, 0, 0):
        raise ValueError(clock[0])
    if clock["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(clock[0])
        hour = hour % 12 + (12 if clock["half"].lower() == "p" else 0)
    microseconds = int((clock["fraction"] or "")[:6].ljust(6, "0"))
    return timedelta(hours=hour, minutes=minute, seconds=second, microseconds=microseconds)


def _zone(name: str | None) -> tzinfo | None:
    if name is None:
        return None
    if "/" in name:
        return ZoneInfo(name)
    if offset := re.search(r"([+-])(\d\d?)(?::?(\d\d))?$", name):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(size if offset[1] == "+" else -size)
    return timezone(timedelta(hours=_ZONE_HOURS[name.upper()]))
