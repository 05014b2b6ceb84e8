"""Reads each site's swaps of each part from the warehouse."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import scope_parameters
from fleetgauge.analytics.spares.history import Array, count_at
from fleetgauge.warehouse import Warehouse

# A repair sheet has a span of its own, which need not be that of the jobs or the faults.
_SWAPS = """
    with windows as (
        select
            cluster,
            greatest(min(repaired_at)::date, $from_day::date) as from_day,
            least(max(repaired_at)::date + 1, $to_day::date) as to_day,
            bool_or(simulated) as simulated
        from fct_repairs
        inner join dim_sources using (source_id)
        where coalesce(cluster = $cluster::varchar, true)
        group by cluster
    ),

    swaps as (
        select
            cluster, building, part, simulated, from_day as first_day, to_day - from_day as days,
            count(*) filter (where planned) as planned,
            list([epoch(repaired_at - from_day::timestamp) / 86400, (planned is not null)::int]
                order by repaired_at, repair_id) filter (where planned is not true) as used
        from fct_repairs
        inner join windows using (cluster)
        left join dim_nodes using (cluster, node)
        where repaired_at >= from_day and repaired_at < to_day
            and coalesce(serial_in != serial_out, true)
        group by all
    ),

    cohorts as (
        select
            cluster, building, count(*) as nodes,
            epoch(greatest(in_service_from, from_day::timestamp) - from_day::timestamp) / 86400
                as since,
            epoch(least(in_service_to, to_day::timestamp) - from_day::timestamp) / 86400 as until
        from dim_nodes
        inner join windows using (cluster)
        group by all
    )

    select
        *,
        (
            select list([since, until, nodes]) from cohorts
            where cohorts.cluster = swaps.cluster and since < until
                and cohorts.building is not distinct from swaps.building
        ) as service
    from swaps
    where used is not null
    order by cluster, building nulls last, part
"""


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
    for row in warehouse.rows(_SWAPS, scope_parameters(scope)):
        days = row.pop("days")
        used_on, is_failure = np.array(row.pop("used")).T
        since, until, nodes = np.array(row.pop("service") or [[0, days, 1]]).T
        daily_nodes = count_at(np.arange(days) + 0.5, since, until, nodes)
        found.append(Swaps(**row, used_on=used_on, is_failure=is_failure, nodes=daily_nodes))
    return found
