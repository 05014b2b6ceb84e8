"""The parts to keep at each site, when each one used is ordered again at once."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from fleetgauge.analytics.ranges import require_between
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import scope_parameters
from fleetgauge.analytics.spares.history import Array, steps
from fleetgauge.analytics.spares.limits import checked_target
from fleetgauge.warehouse import Warehouse

FEWEST_DAYS = 14
_FEWEST_BINS = 8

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
            cluster, building, part, simulated, to_day - from_day as days,
            list(epoch(repaired_at - from_day::timestamp) / 86400) as used_on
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
    order by cluster, building nulls last, part
"""


@dataclass(frozen=True)
class Stock:
    cluster: str
    building: str | None
    part: str
    used: int
    days: int
    days_at_size: float
    """The site's node-days in them, over the nodes that it has at their end."""
    lead_time_demand: float
    dispersion: float
    """The variance of the demand over its mean. It is 1 for independent failures."""
    stock: int | None
    """On the shelf and on order. None where the records span too few days."""
    fill_rate: float | None
    simulated: bool


def plan_stock(
    warehouse: Warehouse, lead_days: float, fill_rate: float, scope: Scope | None = None
) -> list[Stock]:
    """A row for each site and part that the repairs name. A part put back in is not used up."""
    require_between("--lead-days", lead_days, 0.1, 1830)
    checked_target(fill_rate, "--fill-rate")
    scope, stocks = scope or Scope(), []
    for row in warehouse.rows(_SWAPS, scope_parameters(scope)):
        times = _at_last_size([*row.pop("used_on"), row["days"]], row.pop("service"))
        if times is None:
            continue
        used_on, days = times[:-1], float(times[-1])
        spread = dispersion(used_on, days, lead_days)
        level = base_stock(len(used_on), days, spread, lead_days, fill_rate)
        stocks.append(
            Stock(
                **row,
                used=len(used_on),
                days_at_size=days,
                lead_time_demand=len(used_on) / days * lead_days,
                dispersion=spread,
                stock=level[0] if days >= FEWEST_DAYS else None,
                fill_rate=level[1] if days >= FEWEST_DAYS else None,
            )
        )
    return stocks


def _at_last_size(days: list[float], service: list[list[float]] | None) -> Array | None:
    """Days on a clock that runs slower while a site had fewer nodes. None if it has none left."""
    if not service:
        return np.array(days)
    since, until, nodes = np.array(service).T
    if not (last_size := nodes[until >= days[-1]].sum()):
        return None
    changes, size = steps(since, until, nodes)
    node_days = np.append(0, (size[:-1] * np.diff(changes)).cumsum())
    times: Array = np.interp(days, changes, node_days / last_size)
    return times


def dispersion(used_on: Array, days: float, lead_days: float) -> float:
    """Of counts over a lead time, or over an eighth of the records where that is shorter."""
    counts, _ = np.histogram(used_on, max(_FEWEST_BINS, int(days / lead_days)), (0, days))
    return max(1.0, float(counts.var(ddof=1) / counts.mean()))


def base_stock(
    used: int, days: float, dispersion: float, lead_days: float, fill_rate: float
) -> tuple[int, float]:
    """The least stock at which this share of repairs find a part, and the share that do.

    Demand in a lead time is negative binomial, widened for bursts and for the error of its rate.
    A repair is likelier to come in a busy spell, which adds 1 to the shape of what it finds.
    """
    mean = (used + 0.5) / days * lead_days
    ratio = dispersion * (1 + lead_days / days)
    on_order = stats.nbinom(mean / (ratio - 1) + 1, 1 / ratio)
    most = int(on_order.ppf(fill_rate))
    return most + 1, float(on_order.cdf(most))
