"""Invented repair sheets of a year, with the true demand for the part at its end."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.habits.tables import Tables

DAYS, LEAD_DAYS, FILL_RATE, NODES = 365, 30, 0.95, 50


@dataclass(frozen=True)
class Habit:
    per_day: Callable[[np.ndarray], np.ndarray] = lambda day: np.ones_like(day)
    reason: str = "failed"
    recall: tuple[int, str] | None = None
    """The first of 20 days in which 600 more are swapped, and their reason."""
    doubles_on: int | None = None
    """The day on which the site gets its second half."""

    def fill_rate(self, stock: int) -> float:
        return float(stats.poisson.cdf(stock - 1, self._lead_time_demand))

    @property
    def needed(self) -> int:
        return int(stats.poisson.ppf(FILL_RATE, self._lead_time_demand)) + 1

    @property
    def _lead_time_demand(self) -> float:
        return float(self.per_day(DAYS + np.arange(LEAD_DAYS) + 0.5).sum())


HABITS = {
    "none": Habit(),
    "a rare part": Habit(lambda day: np.full_like(day, 0.1)),
    "a recall, named as one": Habit(recall=(30, "planned recall")),
    "a recall, on a sheet with no reasons": Habit(reason="", recall=(200, "")),
    "a recall under way, with only a ticket's number": Habit(recall=(350, "CHG-1042")),
    "bring-up": Habit(lambda day: np.where(day < 45, 5.0, 1.0)),
    "a fleet-wide fix": Habit(lambda day: np.where(day < 240, 2.0, 1.0)),
    "a lasting turn for the worse": Habit(lambda day: np.where(day < 280, 0.4, 1.0)),
    "wear-out": Habit(lambda day: 0.2 + 1.6 * day / DAYS),
    "a steady improvement": Habit(lambda day: 2.4 - 1.6 * day / DAYS),
    "a site that doubles": Habit(lambda day: np.where(day < 300, 0.5, 1.0), doubles_on=300),
}


def add_fleet(tables: Tables, cluster: str, habit: Habit, seed: int) -> None:
    rng = np.random.default_rng(seed)
    days = np.repeat(np.arange(DAYS), rng.poisson(habit.per_day(np.arange(DAYS) + 0.5)))
    rows = [(day + rng.random(), "psu", habit.reason) for day in days]
    if habit.recall:
        first, reason = habit.recall
        rows += [(day, "psu", reason) for day in first + rng.uniform(0, 20, 600) if day < DAYS]
    # Other work shows that the sheet was kept all year.
    rows += [(0.5, "fan", habit.reason), (DAYS - 0.5, "fan", habit.reason)]
    repairs = pd.DataFrame(rows, columns=["repaired_at", "part", "reason"])
    nodes = np.array([f"{cluster}n{n}" for n in range(NODES)])
    since = np.where(np.arange(NODES) < NODES // 2, 0, habit.doubles_on or 0)
    inventory = pd.DataFrame({"node": nodes, "gpus": 8, "in_service_from": since})
    tables.add("inventory", cluster, inventory)
    tables.add("repairs", cluster, repairs.assign(node=rng.choice(nodes[: NODES // 2], len(rows))))
