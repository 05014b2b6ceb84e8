"""The spare nodes that each cluster needs, against what the week took."""

from dataclasses import dataclass

import numpy as np

from fleetgauge.analytics.review.weeks import Week
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.spares import Finding, load_history
from fleetgauge.analytics.spares.backtesting import nodes_down
from fleetgauge.analytics.spares.fitting import fit_as_it_is
from fleetgauge.analytics.spares.pools import NodePool
from fleetgauge.analytics.spares.scrapped import without_scrapped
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
    to_replace: int
    """Nodes taken to be scrapped. They count in none of the other figures."""
    findings: tuple[Finding, ...]

    @property
    def is_short(self) -> bool:
        return self.held is not None and self.needed is not None and self.held < self.needed


def spare_cover(
    warehouse: Warehouse, week: Week, cluster: str, target: float, held: int | None
) -> SpareCover | None:
    """None where the cluster has no history of outages in that week."""
    history = load_history(warehouse, Scope(None, week.end, cluster))
    if not history or not history.first_day or not history.at_end("nodes"):
        return None
    first = max((week.monday - history.first_day).days, 0)
    if first >= history.days:
        return None
    fleet, (repaired, scrapped) = fit_as_it_is(history), without_scrapped(history)
    nodes = history.at_end("nodes") - len(scrapped.to_replace)
    pool = NodePool(fleet.nodes, fleet.gpus, fleet.model) if fleet else None
    needed = pool.fewest(target) if pool else None
    down, days = nodes_down(repaired, first, history.days)
    spares = needed if held is None else held
    return SpareCover(
        cluster,
        nodes,
        round(history.days),
        target,
        needed,
        held,
        expected_cover=pool.cover(min(held, nodes)) if pool and held is not None else None,
        most_down=int(down.max()),
        week_cover=None if spares is None else float(np.average(down <= spares, None, days)),
        to_replace=len(scrapped.to_replace),
        findings=fleet.model.findings if fleet else (),
    )
