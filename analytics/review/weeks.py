"""ISO weeks in UTC, and which of them the records cover."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import UsageError, Warehouse


@dataclass(frozen=True, order=True)
class Week:
    """Monday 00:00 UTC up to the next. It prints as 2026-W10."""

    monday: date

    @classmethod
    def of(cls, day: date) -> Self:
        return cls(day - timedelta(days=day.weekday()))

    @classmethod
    def parse(cls, text: str) -> Self:
        """From 2026-W10, or from any day of it."""
        named = re.fullmatch(r"([0-9]{4})-?W([0-9]{1,2})", text.strip(), re.IGNORECASE)
        try:
            if named:
                day = date.fromisocalendar(int(named[1]), int(named[2]), 1)
            else:
                day = date.fromisoformat(text.strip())
        except ValueError:
            day = date.min
        if not 1970 < day.year < 9999:
            raise UsageError(f"'{text}' is no ISO week; write it as 2026-W10, or give a day of it.")
        return cls.of(day)

    @property
    def end(self) -> date:
        """The next Monday."""
        return self.monday + timedelta(weeks=1)

    def plus(self, weeks: int) -> Self:
        return type(self)(self.monday + timedelta(weeks=weeks))

    def scope(self, cluster: str | None = None) -> Scope:
        return Scope(self.monday, self.end, cluster)

    def __str__(self) -> str:
        year, number, _ = self.monday.isocalendar()
        return f"{year}-W{number:02}"


@dataclass(frozen=True)
class Window:
    """The days that a cluster has records for, the end excluded."""

    cluster: str
    observed_from: date
    observed_to: date

    def days_in(self, week: Week) -> int:
        return max((min(self.observed_to, week.end) - max(self.observed_from, week.monday)).days, 0)


def load_windows(warehouse: Warehouse, cluster: str | None) -> list[Window]:
    return [Window(**row) for row in warehouse.rows("from record_windows(?)", [cluster])]


def choose_week(windows: list[Window], asked: Week | None, today: date) -> Week:
    """The week asked for, else the last that has ended in the records, else their only one."""
    if not windows:
        return asked or Week.of(today).plus(-1)
    after = max(window.observed_to for window in windows)
    first = Week.of(min(window.observed_from for window in windows))
    last = Week.of(after - timedelta(days=1))
    if asked is None:
        ended = Week.of(min(after, today)).plus(-1)
        return ended if any(window.days_in(ended) for window in windows) else last
    if not first <= asked <= last:
        covered = f"only {first}" if first == last else f"{first} through {last}"
        raise UsageError(f"There are no records for {asked}; they cover {covered}.")
    return asked
