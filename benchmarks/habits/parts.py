"""Whether a stock for a 95% fill rate gives that, and how much more it holds than is needed."""

from collections.abc import Iterator
from statistics import fmean

from benchmarks.habits.part_fleets import FILL_RATE, HABITS, LEAD_DAYS, add_fleet
from benchmarks.habits.results import Result
from benchmarks.habits.tables import Tables
from fleetgauge.analytics.spares import plan_stock

FLEETS = 100


def measure(first_seed: int, share: float) -> Iterator[Result]:
    fleets, tables = max(round(FLEETS * share), 1), Tables()
    for n, habit in enumerate(HABITS.values()):
        for k in range(fleets):
            add_fleet(tables, f"h{n}f{k}", habit, first_seed + n * FLEETS + k)
    with tables.built() as warehouse:
        found = plan_stock(warehouse, LEAD_DAYS, FILL_RATE)
    by_cluster = {stock.cluster: stock.stock or 0 for stock in found if stock.part == "psu"}
    for n, (name, habit) in enumerate(HABITS.items()):
        stocks = [by_cluster[f"h{n}f{k}"] for k in range(fleets)]
        yield Result(name, "true fill rate", fmean(map(habit.fill_rate, stocks)), fleets)
        yield Result(name, "stock above the need", fmean(stocks) / habit.needed - 1, fleets)
