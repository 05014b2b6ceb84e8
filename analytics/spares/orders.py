"""How many racks to order, and by when."""

import math
from dataclasses import dataclass, replace
from datetime import date, timedelta

from fleetgauge.analytics.ranges import require_between
from fleetgauge.analytics.spares.ageing import Ageing, Cohort
from fleetgauge.analytics.spares.fault_model import Basis, FaultModel
from fleetgauge.analytics.spares.limits import MOST_GPUS, checked_target
from fleetgauge.analytics.spares.plans import out_of_reach
from fleetgauge.analytics.spares.pools import Demand, RackPool, aim
from fleetgauge.analytics.survival.results import DAYS_PER_YEAR
from fleetgauge.warehouse import UsageError

PERIOD_DAYS = 30


@dataclass(frozen=True)
class Outlook:
    start: date
    horizon_days: int = 365
    lead_days: int = 90
    growth_per_year: float = 0.0
    """Every job grows by this share a year, compounded."""
    spare_racks_on_hand: int = 0
    """Beyond the racks that the jobs fill on the first day."""

    def __post_init__(self) -> None:
        require_between("The year of --start", self.start.year, 1990, 2200)
        require_between("--horizon-days", self.horizon_days, 1, 1830)
        require_between("--lead-days", self.lead_days, 0, 1830)
        require_between("--growth", self.growth_per_year, 0, 100)
        require_between("--spares-on-hand", self.spare_racks_on_hand, 0, MOST_GPUS)


@dataclass(frozen=True)
class Period:
    from_day: date
    active_gpus: int
    """At its end."""
    rate_factor: float
    racks_needed: int
    racks_on_site: int
    """With the orders that can have arrived by its first day."""
    probability: float


@dataclass(frozen=True)
class Order:
    order_by: date
    racks: int
    needed_on: date
    arrives_on: date
    is_late: bool


@dataclass(frozen=True)
class OrderPlan:
    target: float
    aimed_cover: float
    """Less than the target where outages of most of the fleet put that out of reach."""
    racks_on_hand: int
    """Taken to be on site on the first day: those that the jobs fill, and the spares stated."""
    spare_racks_on_hand: int
    racks_to_order: int
    cover_until_delivery: float | None
    """Of the racks on hand, until the first order arrives. None where there is no such wait."""
    orders: list[Order]
    periods: list[Period]
    ageing: str
    basis: Basis
    notes: list[str]


def plan_orders(
    demand: Demand,
    model: FaultModel,
    outlook: Outlook,
    *,
    target: float | None = None,
    ageing: Ageing | None = None,
) -> OrderPlan:
    """Plan each 30 days at its own size and age, and order what is missing a lead time ahead."""
    target = checked_target(target)
    ageing, step, lead = ageing or Ageing(), demand.step_racks, timedelta(outlook.lead_days)
    yearly = 1 + outlook.growth_per_year
    if demand.active_gpus * yearly ** (outlook.horizon_days / DAYS_PER_YEAR) > MOST_GPUS:
        raise UsageError(f"The jobs would pass {MOST_GPUS:,} GPUs; lower --growth or the horizon.")
    on_hand = owned = demand.active_steps * step + outlook.spare_racks_on_hand
    cohorts: list[Cohort] = list(ageing.cohorts)
    orders: list[Order] = []
    periods = []
    for day in range(0, outlook.horizon_days, PERIOD_DAYS):
        days, first_day = (
            min(PERIOD_DAYS, outlook.horizon_days - day),
            outlook.start + timedelta(day),
        )
        size = yearly ** ((day + days) / DAYS_PER_YEAR)
        grown = replace(demand, job_gpus=[math.ceil(gpus * size) for gpus in demand.job_gpus])
        cohorts.append((0, size - yearly ** (day / DAYS_PER_YEAR)))
        factor, error = ageing.rate_factor([(age, part / size) for age, part in cohorts], days)
        cohorts = [(None if age is None else age + days, part) for age, part in cohorts]
        nodes = model.nodes.with_rate_times(factor).with_error_at_least(error)
        pool = RackPool(grown, replace(model, nodes=nodes))
        if (spares := pool.fewest(target)) is None:
            raise out_of_reach(target, f"racks from {first_day}")
        needed = (grown.active_steps + spares) * step
        if needed > owned:
            _add_order(orders, needed - owned, first_day, outlook.start, lead)
            owned = needed
        on_site = on_hand + sum(order.racks for order in orders if order.arrives_on <= first_day)
        left = on_site // step - grown.active_steps
        cover = pool.cover(left) if left >= 0 else 0.0
        periods.append(Period(first_day, grown.active_gpus, factor, needed, on_site, cover))
    notes = model.all_notes()
    oldest = max(age or 0 for age, _ in cohorts)
    if ageing.fit and oldest > ageing.fit.oldest_days:
        beyond = "rate is held level" if ageing.fit.shape < 1 else "trend is carried on"
        notes.append(
            f"The oldest node seen was {ageing.fit.oldest_days:,.0f} days old. From there the "
            f"{beyond} to {oldest:,.0f} days."
        )
    return OrderPlan(
        target=target,
        aimed_cover=aim(target, 1 - model.blackout_share),
        racks_on_hand=on_hand,
        spare_racks_on_hand=outlook.spare_racks_on_hand,
        racks_to_order=owned - on_hand,
        cover_until_delivery=_cover_until(orders[0].arrives_on, periods) if orders else None,
        orders=orders,
        periods=periods,
        ageing=ageing.statement,
        basis=model.basis(),
        notes=notes,
    )


def _cover_until(day: date, periods: list[Period]) -> float | None:
    days = [min(max((day - period.from_day).days, 0), PERIOD_DAYS) for period in periods]
    covered = sum(n * period.probability for n, period in zip(days, periods, strict=True))
    return covered / sum(days) if sum(days) else None


def _add_order(orders: list[Order], racks: int, needed: date, start: date, lead: timedelta) -> None:
    """All that is already due makes one order, on the first day."""
    order_by = max(needed - lead, start)
    if orders and orders[-1].order_by == order_by:
        orders[-1] = replace(orders[-1], racks=orders[-1].racks + racks)
    else:
        orders.append(Order(order_by, racks, needed, order_by + lead, order_by + lead > needed))
