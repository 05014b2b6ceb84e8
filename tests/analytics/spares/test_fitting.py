"""What the planner learns from a history."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fleetgauge.analytics.spares import (
    Demand,
    History,
    backtest,
    fit_fleet,
    fit_platform,
    plan_fleet,
    plan_racks,
)
from fleetgauge.analytics.spares.pools import NodePool, RackPool
from fleetgauge.analytics.spares.repair_times import completed
from fleetgauge.warehouse import FleetgaugeError
from fleetgauge.warehouse.workspace.catalogues import Platform
from tests.analytics.spares import fleets
from tests.analytics.spares.fleets import of_single_nodes

NVL72 = Platform("nvl72", 72, 4, 64, 1)


def test_an_open_repair_gets_the_mean_of_those_that_lasted_as_long():
    # Of the two that outlasted 3 days, one took 4 and one 10.
    assert completed(
        np.array([1.0, 3, 4, 10]), np.array([False, True, False, False])
    ) == pytest.approx([1, 7, 4, 10])


def test_the_longest_repair_may_be_open():
    # Half are still down after 8 days, so the tail halves every 8.
    assert completed(np.array([2.0, 8]), np.array([False, True]))[1] == pytest.approx(
        8 + 8 / np.log(2)
    )


def test_open_repairs_do_not_shorten_the_mean():
    rng = np.random.default_rng(0)
    start = rng.uniform(0, 60, 20_000)
    history = History.of(start, start + rng.exponential(30, len(start)), days=60, nodes=10**6)
    assert (history.outages["end"] - history.outages["start"]).mean() < 18
    assert fit_fleet(history).nodes.repair_days == pytest.approx(30, rel=0.03)


@pytest.mark.parametrize("seed", range(4))
def test_a_history_of_independent_faults_gives_the_closed_form(seed):
    # Each node works for 250 days and is repaired in 4, both exponential: Binomial(n, 4/254).
    rng = np.random.default_rng(seed)
    up, down = rng.exponential(250, (1000, 60)), rng.exponential(4, (1000, 60))
    end = (up + down).cumsum(axis=1)
    model = fit_fleet(History.of((end - down).ravel(), end.ravel(), days=5000, nodes=1000))
    for target in fleets.TARGETS:
        assert (
            abs(NodePool(1000, 8000, model).fewest(target) - stats.binom.ppf(target, 1000, 4 / 254))
            <= 1
        )


@pytest.mark.parametrize("kind", [fleets.bad_days, fleets.batches, fleets.storms])
@pytest.mark.slow
def test_plans_hold_within_two_points_on_bursty_fleets(kind):
    assert fleets.mean_cover(kind, fleets=60) == pytest.approx(fleets.TARGETS, abs=0.02)


def test_growth_is_no_burst():
    rng = np.random.default_rng(1)
    start = np.concatenate([rng.uniform(0, 200, 800), rng.uniform(200, 400, 8000)])
    history = History.of(start, start + rng.exponential(4, len(start)), days=400, nodes=1000)
    later = history.installed.assign(start=200.0, nodes=9000, gpus=72_000)
    model = fit_fleet(replace(history, installed=pd.concat([history.installed, later])))
    assert model.basis().burstiness < 0.06
    assert model.nodes.down_share == pytest.approx(0.016, rel=0.05)


def test_a_short_blackout_matters_only_to_targets_above_its_share_of_time():
    start, end = fleets.independent(np.random.default_rng(2), 4, 365)
    start, end = np.append(start, np.full(900, 100.0)), np.append(end, np.full(900, 101.0))
    pool = NodePool(1000, 8000, fit_fleet(History.of(start, end, days=365, nodes=1000)))
    assert 20 <= pool.fewest(0.95) <= 30
    assert pool.fewest(0.999) > 800


def test_less_history_means_a_wider_interval():
    start, end = fleets.independent(np.random.default_rng(3), 4, 1000)
    short, long = (
        fit_fleet(History.of(start, end, days=days, nodes=1000)).nodes for days in (10, 1000)
    )
    # With exponential repairs the error is sqrt(2 / outages).
    assert (short.error, long.error) == pytest.approx([(2 / 40) ** 0.5, (2 / 4000) ** 0.5], rel=0.4)


def racked(rng, racks, days):
    """Trays fail alone or three in a rack together, and now and then a whole rack fails."""
    rows = []
    for at in rng.uniform(0, days, rng.poisson(racks * days * 0.03)):
        rows.append((at, at + rng.exponential(4), rng.integers(racks), -1))
    for at in rng.uniform(0, days, rng.poisson(racks * days * 0.003)):
        rack = rng.integers(racks)
        rows += [(at, at + 4 * rng.uniform(0.8, 1.2), rack, -1) for _ in range(3)]
    for event, at in enumerate(rng.uniform(0, days, rng.poisson(racks * days * 0.002))):
        rows += [(at, at + rng.exponential(2), rng.integers(racks), event)] * 18
    outages = pd.DataFrame(rows, columns=["start", "end", "domain", "event"])
    installed = pd.DataFrame(
        {"start": 0.0, "end": days, "domain": range(racks), "nodes": 18, "gpus": 72}
    )
    return History(
        days, outages.assign(is_open=False, is_carried_in=False), installed.assign(is_open=True)
    )


def test_faults_that_cluster_in_a_rack_defeat_its_spare_trays():
    history, times = racked(np.random.default_rng(4), 200, 1500), np.linspace(30, 1500, 4000)
    short = sum(
        fleets.down_at(times, rack["start"], rack["end"]) > 2
        for _, rack in history.outages.groupby("domain")
    )
    model = fit_platform(history.until(730), NVL72)
    assert model.basis().domain_faults_per_year == pytest.approx(0.002 * 365, rel=0.15)
    demand = Demand([193 * 64], NVL72)
    ours, textbook = (RackPool(demand, m).fewest(0.99) for m in (model, model.independent()))
    assert (short <= textbook).mean() < 0.85
    assert (short <= ours).mean() > 0.97
    assert ours <= np.quantile(short, 0.99) + 2


def test_a_fleet_plan_allows_for_a_whole_rack():
    history, times = racked(np.random.default_rng(5), 20, 3000), np.linspace(30, 3000, 20_000)
    down = fleets.down_at(times, history.outages["start"], history.outages["end"])
    plan = plan_fleet(360, 1440, fit_fleet(history.until(3000)), target=0.97)
    assert plan.spare_nodes > 18
    assert (down <= plan.spare_nodes).mean() == pytest.approx(plan.probability, abs=0.015)


def test_a_few_domain_faults_that_came_together_are_a_burst():
    # Eight racks of 100 were down for the same 10 days of 365. As independent faults they need 2.
    history = of_single_nodes(racked(np.random.default_rng(7), 100, 365))
    pod = pd.DataFrame({"start": 100.0, "end": 110.0, "domain": np.repeat(range(8), 18)})
    pod = pod.assign(event=pod["domain"], is_open=False)
    pod = replace(history, outages=pod).outages
    alone = history.outages.drop_duplicates("start")
    model = fit_platform(replace(history, outages=pd.concat([alone, pod])).until(365), NVL72)
    demand = Demand([96 * 64], NVL72)
    assert 8 <= plan_racks(demand, model).spare_racks <= 12
    notes = plan_racks(demand, model, spare_rack_share=0.07).notes
    assert "for 2.7% of the history, and up to 8 at once" in notes[-1]


def test_one_fault_of_half_a_rack_does_not_pass_for_many_of_three_trays():
    # One rack of 100 lacked its slice for 5 days of 365, and hardly any other ever did.
    history = of_single_nodes(racked(np.random.default_rng(8), 100, 365))
    alone = history.outages.drop_duplicates("start", keep=False)
    half = alone.iloc[[0] * 12].assign(start=100.0, end=105.0)
    model = fit_platform(replace(history, outages=pd.concat([alone, half])).until(365), NVL72)
    assert model.clustering > 0
    assert plan_racks(Demand([32_768], NVL72), model).spare_racks <= 3


def test_the_backtest_sees_only_the_past():
    start, end = fleets.bad_days(np.random.default_rng(6), 4, 120)
    # After day 90 no repair ends, and a hundred more nodes fail.
    worse = (
        np.append(start, np.full(100, 90.0)),
        np.append(np.where(end > 90, 999, end), np.full(100, 999.0)),
    )
    (calm,), (stormy,) = (
        backtest(History.of(*o, days=120, nodes=1000)).windows for o in ((start, end), worse)
    )
    assert (stormy.spare_nodes, stormy.independent_spare_nodes) == (
        calm.spare_nodes,
        calm.independent_spare_nodes,
    )
    assert calm.coverage > 0.9
    assert stormy.coverage == 0


def test_the_backtest_scores_by_time():
    start = np.append(np.arange(0.0, 135, 3), np.full(50, 100.0))
    end = np.append(np.arange(0.0, 135, 3) + 1, np.full(50, 103.0))
    found = backtest(History.of(start, end, days=135, nodes=100))
    assert [(w.days, w.most_nodes_down, w.coverage) for w in found.windows] == [
        (30, 51, 0.9),
        (15, 1, 1),
    ]
    assert found.coverage == pytest.approx(42 / 45)


@pytest.mark.parametrize(
    ("days", "said"), [(90, "more than 90 days"), (200, "10 finished repairs")]
)
def test_a_backtest_needs_a_history(days, said):
    with pytest.raises(FleetgaugeError, match=said):
        backtest(History.of(np.array([1.0]), np.array([2.0]), days=days, nodes=10))
