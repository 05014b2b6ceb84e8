import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.habits.part_fleets import HABITS, add_fleet
from benchmarks.habits.tables import Tables, on_day
from fleetgauge.analytics import Scope
from fleetgauge.analytics.spares import plan_stock
from fleetgauge.analytics.spares.parts.backtesting import backtest_part
from fleetgauge.analytics.spares.parts.stock import base_stock, stock_for
from fleetgauge.analytics.spares.parts.swaps import Swaps
from tests.support import cli, values

pytestmark = pytest.mark.slow

REASONS = {
    "Planned recall": True,
    "recall: capacitor may fail": True,
    "FCO 1042": True,
    "preventative swap": True,
    "unplanned": False,
    "failed after the upgrade": False,
    "ECC errors": False,
    "": None,
    "economy": None,
}


def test_a_recall_is_no_demand_and_wear_is_followed(cases):
    rows = {(p["cluster"], p["part"]): p for p in cases.json("spares", "parts")["parts"]}
    assert rows["pt-recall", "psu"]["stock"] == rows["pt-plain", "psu"]["stock"] == 7
    assert (rows["pt-recall", "psu"]["used"], rows["pt-recall", "psu"]["planned"]) == (37, 600)
    assert rows["pt-wear", "gpu"]["stock"] == pytest.approx(70, rel=0.15)


def test_the_backtest_shows_the_textbook_falling_behind_wear(cases):
    found = cases.json("spares", "parts", "--backtest", "--cluster", "pt-wear")["backtest"]
    assert found["independent_fill_rate"] < 0.6 < 0.75 < found["fill_rate"]


@pytest.fixture(scope="module")
def sheets():
    tables = Tables()
    for n, habit in enumerate(HABITS.values()):
        add_fleet(tables, f"h{n}", habit, seed=n)
    rows = {
        "node": "lone",
        "part": "psu",
        "repaired_at": 20 * np.arange(len(REASONS)),
        "reason": list(REASONS),
    }
    tables.add("repairs", "sheet-only", pd.DataFrame(rows))
    with tables.built() as warehouse:
        yield warehouse


@pytest.mark.parametrize("habit", HABITS)
def test_the_stock_is_near_the_need_under_each_habit(sheets, habit):
    scope = Scope(cluster=f"h{list(HABITS).index(habit)}")
    (psu,) = (stock for stock in plan_stock(sheets, 30, 0.95, scope) if stock.part == "psu")
    assert 0.85 <= psu.stock / HABITS[habit].needed <= 1.4


def test_a_recall_that_the_sheet_does_not_name_is_named(sheets):
    cluster = f"h{list(HABITS).index('a recall, on a sheet with no reasons')}"
    run = cli("spares", "parts", "--cluster", cluster, workspace=sheets.workspace)
    assert f"of psu from {on_day(200)} to {on_day(219)} are taken for a recall" in run.stderr


def test_which_reasons_are_planned(sheets):
    query = "select planned from fct_repairs where cluster = 'sheet-only' order by repaired_at"
    assert dict(zip(REASONS, (row[0] for row in values(sheets, query)), strict=True)) == REASONS


def test_a_cluster_known_only_from_repairs_is_a_cluster(sheets):
    run = cli("spares", "parts", "--cluster", "sheet-only", "--json", workspace=sheets.workspace)
    assert [(row["used"], row["planned"]) for row in run.json["parts"]] == [(5, 4)]


def swaps(used_on, days=365, is_failure=True):
    used_on = np.sort(used_on)
    failures = np.full(len(used_on), is_failure)
    return Swaps("c", None, "psu", False, on_day(0), 0, used_on, failures, np.ones(days))


def test_a_surge_of_failures_is_no_recall_and_nor_is_one_still_under_way():
    usual = np.arange(0.5, 365, 10)
    past, present = (np.append(usual, np.linspace(day, day + 9, 100)) for day in (100, 355))
    assert len(stock_for(swaps(past, is_failure=False), 30, 0.95).campaigns) == 1
    for kept in (swaps(past), swaps(present, is_failure=False)):
        found = stock_for(kept, 30, 0.95)
        assert (found.campaigns, found.used, found.stock > 50) == ([], 137, True)


def test_stock_for_a_well_known_rate_is_the_poisson_base_stock():
    stock, fill = base_stock(10**6, 10**7, 1, 30, 0.95)
    assert (stock, fill) == (7, pytest.approx(stats.poisson.cdf(6, 3), abs=1e-4))


@pytest.mark.parametrize("batch", [1, 3, 8])
def test_stock_fills_its_share_of_later_repairs(batch):
    filled = []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        at = rng.uniform(0, 3000, 2400 // batch)
        used = np.sort(np.repeat(at, rng.geometric(1 / batch, len(at))))
        past = used[used < 365]
        stock = stock_for(swaps(past, is_failure=False), 30, 0.95).stock
        on_order = np.arange(len(used)) - np.searchsorted(used, used - 30)
        filled.append((on_order[len(past) :] < stock).mean())
    assert 0.92 <= np.mean(filled) <= 0.98


def test_a_backtest_by_hand():
    # Nine swaps in 90 days call for 4 parts over a lead time of 10. Then six come within a day.
    found = backtest_part(swaps([*range(0, 90, 10), *np.linspace(100, 101, 6)], days=120), 10, 0.95)
    assert (found.days, found.repairs, found.plan.mean_stock, found.plan.filled) == (30, 6, 4, 4)


@pytest.mark.parametrize("seed", range(40))
def test_any_sheet_gets_a_stock_that_grows_with_the_fill_rate(seed):
    rng = np.random.default_rng(seed)
    days = int(rng.choice([1, 15, 40, 400]))
    used = np.repeat(rng.uniform(0, days, rng.integers(1, 30)), rng.choice([1, 40]))
    nodes = np.where(np.arange(days) < rng.integers(days), rng.choice([0, 10]), 20.0)
    sheet = Swaps(
        "c",
        None,
        "psu",
        False,
        on_day(0),
        0,
        np.sort(used),
        rng.random(len(used)) < seed % 2,
        nodes,
    )
    low, high = (stock_for(sheet, 30, fill) for fill in (0.5, 0.99))
    assert (low.stock is None) == (nodes.sum() / 20 < 14)
    assert low.stock is None or 1 <= low.stock <= high.stock
