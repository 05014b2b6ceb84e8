"""The least stock of each part that meets a fill rate."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from scipy import stats

from fleetgauge.analytics.ranges import require_between
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.spares.limits import checked_target
from fleetgauge.analytics.spares.parts.campaigns import Surge, find_campaigns
from fleetgauge.analytics.spares.parts.demand import Trend, expected_demand
from fleetgauge.analytics.spares.parts.swaps import Swaps, load_swaps
from fleetgauge.warehouse import Warehouse

FEWEST_DAYS = 14


@dataclass(frozen=True)
class Campaign:
    """A surge of swaps that is taken for planned work, though the sheet doesn't say so."""

    first_day: date
    last_day: date
    swaps: int


@dataclass(frozen=True)
class Stock:
    cluster: str
    building: str | None
    part: str
    used: int
    """Without planned swaps and campaigns."""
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
    planned: int
    campaigns: list[Campaign]
    trend: Trend
    trend_since: date


def plan_stock(
    warehouse: Warehouse, lead_days: float, fill_rate: float, scope: Scope | None = None
) -> list[Stock]:
    """A row for each site that still has nodes, and part that has been used there."""
    check_options(lead_days, fill_rate)
    found = load_swaps(warehouse, scope or Scope())
    return [stock_for(swaps, lead_days, fill_rate) for swaps in found if swaps.nodes[-1]]


def check_options(lead_days: float, fill_rate: float) -> None:
    require_between("--lead-days", lead_days, 0.1, 1830)
    checked_target(fill_rate, "--fill-rate")


def campaigns_in(swaps: Swaps) -> list[Surge]:
    return find_campaigns(swaps.daily(), swaps.daily(swaps.is_failure), swaps.nodes)


def stock_for(swaps: Swaps, lead_days: float, fill_rate: float) -> Stock:
    def on(day: int) -> date:
        return swaps.first_day + timedelta(day)

    counts, exposure = swaps.daily(), swaps.nodes / swaps.nodes[-1]
    days_at_size, campaigns = float(exposure.sum()), []
    for first, after in campaigns_in(swaps):
        campaigns.append(Campaign(on(first), on(after - 1), int(counts[first:after].sum())))
        counts[first:after] = exposure[first:after] = 0
    # A swap on a day with no node in service, as in acceptance tests, has no rate to enter.
    demand = expected_demand(np.where(exposure > 0, counts, 0), exposure, lead_days)
    level = base_stock(
        demand.per_day * demand.days, demand.days, demand.dispersion, lead_days, fill_rate
    )
    is_known = days_at_size >= FEWEST_DAYS
    return Stock(
        cluster=swaps.cluster,
        building=swaps.building,
        part=swaps.part,
        used=int(counts.sum()),
        days=swaps.days,
        days_at_size=days_at_size,
        lead_time_demand=demand.per_day * lead_days,
        dispersion=demand.dispersion,
        stock=level[0] if is_known else None,
        fill_rate=level[1] if is_known else None,
        simulated=swaps.simulated,
        planned=swaps.planned,
        campaigns=campaigns,
        trend=demand.trend,
        trend_since=on(demand.since),
    )


def base_stock(
    used: float, days: float, dispersion: float, lead_days: float, fill_rate: float
) -> tuple[int, float]:
    """The least stock at which this share of repairs find a part, and the share that do.

    Demand in a lead time is negative binomial, widened for bursts and for the error of its rate.
    A repair is likelier to come in a burst, and so finds `dispersion` - 1 more parts on order.
    """
    mean = (used + 0.5) / days * lead_days + dispersion - 1
    ratio = dispersion * (1 + lead_days / days)
    on_order = stats.nbinom(mean / (ratio - 1), 1 / ratio)
    most = int(on_order.ppf(fill_rate))
    return most + 1, float(on_order.cdf(most))
