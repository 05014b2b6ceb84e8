"""Invented fault lists of fleets whose long-run rate is known, with or without bursts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmarks.habits.tables import Tables

NODES, NODE_GPUS = 400, 8
_OFF_BUS = "GPU has fallen off the bus"


@dataclass(frozen=True)
class Process:
    per_week: float
    swing: float = 0
    """The standard deviation of a day's rate, over its mean."""
    swing_days: float = 1
    """How long a swing takes to fade to a third."""
    outage_share: float = 0
    """Of incidents, those that take down 16 nodes at once."""

    @property
    def mtbi_gpu_hours(self) -> float:
        return NODES * NODE_GPUS * 168 / (self.per_week * (1 + 15 * self.outage_share))

    def days(self, rng: np.random.Generator, weeks: int) -> np.ndarray:
        """When its incidents come."""
        kept, levels = np.exp(-1 / self.swing_days), rng.normal(size=7 * weeks)
        for day in range(1, len(levels)):
            levels[day] = kept * levels[day - 1] + np.sqrt(1 - kept**2) * levels[day]
        spread = np.sqrt(np.log1p(self.swing**2))
        counts = rng.poisson(self.per_week / 7 * np.exp(spread * levels - spread**2 / 2))
        return np.repeat(np.arange(len(counts)), counts) + rng.random(counts.sum())

    def faults(self, rng: np.random.Generator, weeks: int) -> pd.DataFrame:
        days = self.days(rng, weeks)
        sizes = np.where(rng.random(len(days)) < self.outage_share, 16, 1)
        firsts = rng.integers(NODES // sizes) * sizes
        nodes = np.concatenate([[], *map(np.arange, firsts, firsts + sizes)]).astype(int)
        return listed(nodes, np.repeat(days, sizes))


def listed(nodes: np.ndarray, days: np.ndarray) -> pd.DataFrame:
    """Faults of a minute each."""
    columns = {"number": nodes, "started_at": days, "ended_at": days + 1 / 1440}
    return pd.DataFrame(columns).assign(description=_OFF_BUS)


def add_fleet(
    tables: Tables, cluster: str, faults: pd.DataFrame, days: int, **inventory: object
) -> None:
    """Planned work of no length, on the first day and the last, marks the records' span."""
    names = np.array([f"{cluster}n{n}" for n in range(NODES)])
    marks = {"number": 0, "started_at": [0, days - 0.5], "ended_at": [0, days - 0.5]}
    rows = pd.concat([faults[faults["ended_at"] < days], pd.DataFrame(marks).assign(planned="yes")])
    tables.add("faults", cluster, rows.assign(node=names[rows.pop("number")]))
    tables.add("inventory", cluster, pd.DataFrame({"node": names, "gpus": NODE_GPUS, **inventory}))
