"""The spare nodes that each cluster needs, against what the week took."""

from dataclasses import dataclass

import numpy as np

from fleetgauge.analytics.review.weeks import Week
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.spares import fit_fleet, load_history
from fleetgauge.analytics.spares.history import columns, count_at
from fleetgauge.analytics.spares.pools import NodePool
from fleetgauge.warehouse import Warehouse


@dataclass(frozen=True)
class SpareCover:
    cluster: str
    nodes: int
    history_days: int
    target: float
    needed: int | None
    """As `spares plan --fleet --to` the week's end. None with too few repairs to plan on."""
    held: int | None
    """From the settings."""
    expected_cover: float | None
    """The share of time for which the spares held are enough, by the plan."""
    most_down: int
    """At once in the week, for unplanned outages and their quarantine."""
    week_cover: float | None
    """The share of the week for which the spares held, or else those needed, were enough."""

    @property
    def is_short(self) -> bool:
        return self.held is not None and self.needed is not None and self.held < self.needed


def spare_cover(
    warehouse: Warehouse, week: Week, cluster: str, target: float, held: int | None
) -> SpareCover | None:
    """None where the cluster has no history of outages in that week."""
    history = load_history(warehouse, Scope(None, week.end, cluster))
    if not history or not history.first_day or not (nodes := history.at_end("nodes")):
        return None
    first = max((week.monday - history.first_day).days, 0)
    if first >= history.days:
        return None
    model = fit_fleet(history)
    pool = NodePool(nodes, history.at_end("gpus"), model) if model else None
    needed = pool.fewest(target) if pool else None
    start, end = columns(history.outages, "start", "end")
    times = np.unique(np.concatenate([start, end, [first, history.days]]).clip(first, history.days))
    down, spares = count_at(times[:-1], start, end), needed if held is None else held
    return SpareCover(
        cluster,
        nodes,
        round(history.days),
        target,
        needed,
        held,
        expected_cover=pool.cover(min(held, nodes)) if pool and held is not None else None,
        most_down=int(down.max()),
        week_cover=None
        if spares is None
        else float(np.average(down <= spares, None, np.diff(times))),
    )
