"""Whether stocks planned from the past would have filled the repairs that followed."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.spares.parts.stock import campaigns_in, check_options, stock_for
from fleetgauge.analytics.spares.parts.swaps import Swaps, load_swaps
from fleetgauge.warehouse import Warehouse

HISTORY_DAYS, STEP_DAYS = 90, 30


@dataclass(frozen=True)
class Score:
    filled: int
    """The repairs that found a part on the shelf."""
    mean_stock: float


@dataclass(frozen=True)
class PartBacktest:
    cluster: str
    building: str | None
    part: str
    days: int
    repairs: int
    plan: Score
    independent: Score
    """The textbook stock: Poisson demand, at the mean rate of all unplanned swaps so far."""


@dataclass(frozen=True)
class StockBacktest:
    repairs: int
    fill_rate: float | None
    mean_stock: float
    independent_fill_rate: float | None
    independent_mean_stock: float
    parts: list[PartBacktest]


def backtest_stock(
    warehouse: Warehouse, lead_days: float, fill_rate: float, scope: Scope | None = None
) -> StockBacktest:
    """Plans after HISTORY_DAYS, scores the next STEP_DAYS, and repeats on the longer history."""
    check_options(lead_days, fill_rate)
    parts = [
        backtest_part(swaps, lead_days, fill_rate)
        for swaps in load_swaps(warehouse, scope or Scope())
        if swaps.days > HISTORY_DAYS
    ]
    repairs = sum(part.repairs for part in parts)

    def totals(scores: list[Score]) -> tuple[float | None, float]:
        filled = sum(score.filled for score in scores)
        return filled / repairs if repairs else None, sum(score.mean_stock for score in scores)

    return StockBacktest(
        repairs,
        *totals([part.plan for part in parts]),
        *totals([part.independent for part in parts]),
        parts,
    )


def backtest_part(swaps: Swaps, lead_days: float, fill_rate: float) -> PartBacktest:
    # Parts for a campaign are ordered for it, and don't come from the shelf.
    used = swaps.used_on
    for first, after in campaigns_in(swaps):
        used = used[(used < first) | (used >= after)]
    on_order = np.arange(len(used)) - np.searchsorted(used, used - lead_days, side="right")
    stocks = np.zeros((2, swaps.days))
    for day in range(HISTORY_DAYS, swaps.days, STEP_DAYS):
        known = swaps.until(day)
        # A part that has never failed gets no stock, and its first repair goes unfilled.
        if known.nodes[-1] and len(known.used_on):
            mean = len(known.used_on) / known.nodes.sum() * known.nodes[-1] * lead_days
            stocks[0, day : day + STEP_DAYS] = stock_for(known, lead_days, fill_rate).stock or 0
            stocks[1, day : day + STEP_DAYS] = stats.poisson.ppf(fill_rate, mean) + 1
    plan, independent = (
        Score(int((on_order < stock[used.astype(int)]).sum()), float(stock[HISTORY_DAYS:].mean()))
        for stock in stocks
    )
    days, repairs = swaps.days - HISTORY_DAYS, int((used >= HISTORY_DAYS).sum())
    return PartBacktest(swaps.cluster, swaps.building, swaps.part, days, repairs, plan, independent)
