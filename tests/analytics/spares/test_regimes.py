"""Plans for the present: lasting changes, bursts, losses and outages of many nodes."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from scipy import stats

from fleetgauge.analytics.spares import (
    History,
    backtest,
    plan_fleet,
)
from fleetgauge.analytics.spares.fitting import fit_as_it_is
from fleetgauge.app.topics.spares import basis
from fleetgauge.app.topics.spares.plan import fleet_answer

NODES, DAYS = 1000, 365
seeds = pytest.mark.parametrize("seed", range(3))


def faults(seed, per_day=lambda day: 4 + 0 * day, repair_days=lambda day: 3 + 0 * day):
    rng, days = np.random.default_rng(seed), np.arange(DAYS)
    start = np.repeat(days, rng.poisson(per_day(days))).astype(float)
    start += rng.random(len(start))
    return start, start + rng.exponential(repair_days(start))


def history_of(start, end, shared=()):
    """Each shared outage is a day, its length and its nodes."""
    events = np.full(len(start), -1)
    for event, (day, length, nodes) in enumerate(shared):
        start, end = np.append(start, [day] * nodes), np.append(end, [day + length] * nodes)
        events = np.append(events, [event] * nodes)
    history = History.of(start, end, days=DAYS, nodes=NODES)
    outages = history.outages.assign(event=events)
    return replace(history, outages=outages, first_day=date(2026, 1, 1))


def planned(history, target=0.99):
    fleet = fit_as_it_is(history)
    return plan_fleet(fleet.nodes, fleet.gpus, fleet.model, target=target)


def assert_fits(plan, mean_down):
    """The count down in a steady fleet is Poisson."""
    assert stats.poisson.cdf(plan.spare_nodes, mean_down) >= 0.97
    assert plan.spare_nodes <= 1.3 * stats.poisson.ppf(0.99, mean_down)


def found(plan):
    return [(each.kind, each.figure) for each in plan.basis.findings]


@seeds
@pytest.mark.parametrize(
    ("day", "before", "after"), [(45, 20, 4), (280, 12, 4), (45, 4, 20), (280, 4, 12)]
)
def test_a_lasting_change_of_rate_is_planned_on(seed, day, before, after):
    history = history_of(*faults(seed, lambda d: np.where(d < day, before, after)))
    plan = planned(history)
    assert_fits(plan, after * 3)
    (step,) = plan.basis.findings
    assert step.days == pytest.approx(DAYS - day, abs=4)
    assert step.ratio == pytest.approx(after / before, rel=0.2)
    assert fit_as_it_is(history).model.measured == (step.since, date(2027, 1, 1))
    moved = "rose" if after > before else "fell"
    (found,) = (fact for fact in basis.blocks(plan.basis)[-1].facts if fact.label == "Found")
    assert f"node faults {moved} around {step.since}" in found.text


@seeds
@pytest.mark.parametrize(("before", "after"), [(2, 6), (6, 2)])
def test_a_lasting_change_of_repair_time_is_planned_on(seed, before, after):
    plan = planned(
        history_of(*faults(seed, repair_days=lambda d: np.where(d < 220, before, after)))
    )
    assert_fits(plan, 4 * after)
    assert found(plan) == [("step", "repair_time")]


@seeds
@pytest.mark.parametrize(("first", "last"), [(4, 12), (12, 4)])
def test_a_drift_is_planned_on_where_it_has_come_to(seed, first, last):
    plan = planned(history_of(*faults(seed, lambda d: first + (last - first) * d / DAYS)))
    assert_fits(plan, last * 3)
    assert found(plan) == [("drift", "fault_rate")]


def test_an_end_that_is_unknown_is_no_instant_repair():
    history = history_of(*faults(0))
    outages, is_known = history.outages, np.arange(len(history.outages)) % 2 == 0
    outages = outages.assign(
        end=outages["end"].where(is_known, outages["start"]), is_open=outages["is_open"] | ~is_known
    )
    assert_fits(planned(replace(history, outages=outages)), 12)


@seeds
def test_a_burst_that_ended_may_come_again(seed):
    plan = planned(history_of(*faults(seed, lambda d: np.where(abs(d - 150) < 10, 16, 4))))
    assert found(plan) == []
    # At its height 48 nodes were down, for about a twentieth of the year.
    assert 45 <= plan.spare_nodes <= 70


@seeds
def test_a_rise_like_earlier_bursts_is_one_until_it_outlasts_them(seed):
    def stormy_from(day):
        return lambda d: np.where((abs(d - 90) < 7) | (abs(d - 200) < 7) | (d >= day), 12, 4)

    assert found(planned(history_of(*faults(seed, stormy_from(350))))) == [("burst", "fault_rate")]
    assert found(planned(history_of(*faults(seed, stormy_from(290))))) == [("step", "fault_rate")]


@seeds
def test_a_quiet_fortnight_lowers_no_plan(seed):
    plan = planned(history_of(*faults(seed, lambda d: np.where(d < 351, 4, 1))))
    assert_fits(plan, 12)


@seeds
def test_open_tickets_are_losses_only_where_no_repair_takes_that_long(seed):
    start, end = faults(seed)
    start, end = np.append(start, [250, 260, 360]), np.append(end, [999] * 3)
    plan = planned(history_of(start, end))
    assert_fits(plan, 12)
    assert fleet_answer(plan).endswith(
        "of 998 for 99% cover, and replace 2 nodes taken to be scrapped."
    )
    slow = np.linspace(5, 150, 15)
    plan = planned(history_of(np.append(start, slow), np.append(end, slow + slow[::-1] + 20)))
    assert plan.nodes_to_replace == 0


def test_pod_outages_count_by_their_share_of_time():
    history = history_of(*faults(0), shared=[(50, 2, 128), (170, 2, 128), (300, 2, 128)])
    assert_fits(planned(history, 0.97), 12)
    assert 128 + 8 <= planned(history).spare_nodes <= 128 + 16


def test_a_long_blackout_is_said_to_put_the_target_out_of_reach():
    history = history_of(*faults(0), shared=[(100, 7.3, NODES)])
    plan = planned(history)
    assert_fits(plan, 12)
    assert 0.975 < plan.probability < 0.98
    assert "short of 99%, as outages of most of the fleet take 2.00%" in fleet_answer(plan)
    held = [planned(history, target).spare_nodes for target in (0.9, 0.97, 0.979, 0.981, 0.99)]
    assert held == sorted(held)


def test_the_backtest_scores_sharpness_against_the_trailing_quantile():
    # One node is always down. From day 100, ten more are down for three days.
    start = np.append(np.arange(120.0), [100] * 10)
    end = np.append(np.arange(120.0) + 1, [103] * 10)
    scores = backtest(History.of(start, end, days=120, nodes=100))
    assert vars(scores.trailing) == pytest.approx(
        {"coverage": 0.9, "mean_spare_nodes": 1, "pinball_loss": 0.1 * 10 * 0.99}
    )
    held = scores.mean_spare_nodes
    assert 1 < held < 11
    assert scores.pinball_loss == pytest.approx(0.9 * (held - 1) * 0.01 + 0.1 * (11 - held) * 0.99)
