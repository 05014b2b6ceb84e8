"""Reads each site's swaps of each part from the warehouse."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.spares.history import Array, count_at
from fleetgauge.warehouse import Warehouse


@dataclass(frozen=True)
class Swaps:
    """Of one part at one site. Days are counted from `first_day`."""

    cluster: str
    building: str | None
    part: str
    simulated: bool
    first_day: date
    planned: int
    """How many more the sheet calls planned."""
    used_on: Array
    is_failure: Array
    """For each, whether its reason or a fault says so. The others have no stated cause."""
    nodes: Array
    """The site's, on each day. Without an inventory it is 1 throughout."""

    @property
    def days(self) -> int:
        return len(self.nodes)

    def daily(self, weights: Array | None = None) -> Array:
        return np.bincount(self.used_on.astype(int), weights, self.days).astype(float)

    def until(self, day: int) -> "Swaps":
        known = self.used_on < day
        return replace(
            self,
            used_on=self.used_on[known],
            is_failure=self.is_failure[known],
            nodes=self.nodes[:day],
        )


def load_swaps(warehouse: Warehouse, scope: Scope) -> list[Swaps]:
    """A part that was put back in is not used up. One with only planned swaps is left out."""
    found = []
    for row in warehouse.rows("from part_usage(?, ?, ?)", scope.arguments):
        days = row.pop("days")
        used_on, is_failure = np.array(row.pop("used")).T
        since, until, nodes = np.array(row.pop("service") or [[0, days, 1]]).T
        daily_nodes = count_at(np.arange(days) + 0.5, since, until, nodes)
        found.append(Swaps(**row, used_on=used_on, is_failure=is_failure, nodes=daily_nodes))
    return found
