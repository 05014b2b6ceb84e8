"""The options by which the user states what a file doesn't say itself."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import date, datetime, timedelta
from functools import cache
from textwrap import shorten
from typing import Any, Self

from pydantic import TypeAdapter

from fleetgauge.warehouse.errors import UsageError
from fleetgauge.warehouse.workspace.settings import check_timezone

TIME_UNITS = {
    "milliseconds": timedelta(milliseconds=1),
    "seconds": timedelta(seconds=1),
    "minutes": timedelta(minutes=1),
    "hours": timedelta(hours=1),
    "days": timedelta(days=1),
    "weeks": timedelta(weeks=1),
    "years": timedelta(days=365.25),
}
DATE_ORDERS = ("dmy", "mdy", "ymd")
MOST_NODES = 1_000_000

# If one of these differs, the same bytes describe something else, and are a new source.
_IDENTIFYING = ("cluster", "node", "job", "as_of", "boot_time")
# These say what to do with a file, and not how to read it.
_HANDLING = ("replace", "append", "reset_options")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The options of `fleetgauge ingest`. A time with no zone is in `timezone`."""

    replace: bool = False
    append: bool = False
    reset_options: bool = False
    format: str | None = None
    cluster: str | None = None
    timezone: str | None = None
    node: str | None = None
    job: str | None = None
    as_of: datetime | None = None
    start_date: date | None = None
    boot_time: datetime | None = None
    nodes: int | None = None
    gpus_per_node: int | None = None
    time_unit: str | None = None
    map: Mapping[str, str] = field(default_factory=dict)
    columns: tuple[str, ...] = ()
    date_order: str | None = None
    decimal_mark: str | None = None
    encoding: str | None = None
    select: str | None = None

    def __post_init__(self) -> None:
        if (self.nodes is None) != (self.gpus_per_node is None):
            raise UsageError("--nodes and --gpus-per-node go together; give both.")
        for flag, count in (("--nodes", self.nodes), ("--gpus-per-node", self.gpus_per_node)):
            if count is not None and not 1 <= count <= MOST_NODES:
                raise UsageError(f"{flag} is {count}; give a number from 1 to {MOST_NODES:,}.")
        for flag, value, choices in (
            ("--time-unit", self.time_unit, tuple(TIME_UNITS)),
            ("--date-order", self.date_order, DATE_ORDERS),
            ("--decimal-mark", self.decimal_mark, ("point", "comma")),
        ):
            if value is not None and value not in choices:
                raise UsageError(f"{flag} is '{value}'; give one of {', '.join(choices)}.")
        for flag, name in (("--cluster", self.cluster), ("--node", self.node), ("--job", self.job)):
            if name is not None and not name.strip():
                raise UsageError(f"{flag} is empty; give a name, or leave it out.")
        _check_encoding(self.encoding)
        if self.timezone is not None:
            try:
                check_timezone(self.timezone)
            except ValueError as error:
                raise UsageError(f"--timezone {error}.") from None

    def as_text(self) -> dict[str, str]:
        """The options that were given, as the manifest keeps them."""
        given = {option.name: getattr(self, option.name) for option in fields(self)}
        given["map"] = ",".join(f"{name}={column}" for name, column in sorted(self.map.items()))
        given["columns"] = ",".join(self.columns)
        return {
            name: str(value) for name, value in given.items() if value and name not in _HANDLING
        }

    def with_text(self, texts: Mapping[str, str]) -> Self:
        """With further options, as `as_text` gave them."""
        values: dict[str, object] = dict(texts)
        if "map" in texts:
            # A column's name may have a comma in it.
            values["map"] = dict(p.split("=", 1) for p in re.split(r",(?=[\w -]+=)", texts["map"]))
        if "columns" in texts:
            values["columns"] = texts["columns"].split(",")
        types: dict[str, Any] = {option.name: option.type for option in fields(self)}
        return replace(
            self, **{n: _adapter(types[n]).validate_python(v) for n, v in values.items()}
        )

    def identity(self) -> dict[str, str]:
        return {name: text for name, text in self.as_text().items() if name in _IDENTIFYING}


def _check_encoding(name: str | None) -> None:
    try:
        "a".encode("utf-8" if name is None else name)
    except (LookupError, ValueError):
        raise UsageError(f"--encoding is '{name}'; give a name such as gbk or cp1251.") from None


_adapter = cache(TypeAdapter)


def as_flags(options: Mapping[str, str]) -> str:
    """Options in the manifest's form, as they would be typed."""
    shown = {
        name: shorten(text, 50) if name == "select" else text for name, text in options.items()
    }
    return " ".join(f"--{name.replace('_', '-')} {text}" for name, text in shown.items())
