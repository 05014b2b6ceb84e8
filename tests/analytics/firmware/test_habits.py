"""Simulated rollouts with one habit each, from the records on. The benchmark has the error rates."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.habits.firmware import HABITS, follow
from benchmarks.habits.rollout_records import records_of
from benchmarks.habits.rollouts import Scenario, simulate
from fleetgauge.analytics.firmware import Throughput
from fleetgauge.analytics.firmware.boots import judge_boots
from fleetgauge.analytics.firmware.decision import decide
from fleetgauge.analytics.firmware.rates import Rates
from fleetgauge.analytics.firmware.reach import find_reach
from fleetgauge.analytics.firmware.repeats import judge_repeats

pytestmark = pytest.mark.slow


def rates_of(scenario, seed=0):
    return Rates(records_of(simulate(scenario, seed)))


def parts(scenario):
    rates = rates_of(scenario)
    return rates.records, rates.upgrades, rates.likeness


@pytest.mark.parametrize("ratio", [0.6, 1.6])
@pytest.mark.parametrize(
    "habit",
    [
        "worst racks first",
        "roll-back at repair",
        "roll-back just before a fault",
        "upgrade at repair",
        "daily snapshots, with roll-backs",
        "bare dates, upgrade at repair",
        "bare dates, failed boots",
    ],
)
def test_a_habit_neither_hides_nor_swells_a_gain_or_a_harm(habit, ratio):
    scenario = replace(HABITS[habit], gpus=65_536, ratio=ratio)
    found = rates_of(scenario).overall
    error = np.sqrt(1 / found.baseline_events + 1 / found.candidate_events)
    assert abs(np.log(found.rate_ratio / ratio)) < 3 * error < 0.6


@pytest.mark.parametrize("order", ["racks", "nodes"])
@pytest.mark.parametrize("record", [{"snapshot_days": 1}, {"dates_only": True}], ids=str)
def test_failed_upgrades_that_no_record_shows_do_not_make_a_release_look_good(order, record):
    scenario = Scenario(16_384, 1.35, order=order, failed_boots=0.04, back="node", **record)
    rates = rates_of(scenario)
    assert rates.high.min() > 1.35
    assert rates.overall.high < 4


def test_a_small_fleet_often_catches_gross_harm_and_seldom_a_placebo():
    placebo, doubled = (
        np.mean([follow(Scenario(ratio=ratio), seed).rolled_back for seed in range(20)])
        for ratio in (1, 2)
    )
    assert placebo <= 0.1 < 0.75 <= doubled


@pytest.mark.parametrize(
    ("failing", "usual", "concern"),
    [(0.04, None, "none"), (0.09, None, "hold"), (0.09, 0.09, "none"), (0.09, 0, "roll_back")],
)
def test_failed_boots_count_against_a_release_beyond_the_usual(failing, usual, concern):
    found = judge_boots(*parts(Scenario(32_768, failed_boots=failing)), usual, 0.05)
    assert found.low < failing < found.high
    assert found.concern == concern


@pytest.mark.parametrize(("loops", "concern"), [(0, "none"), (0.01, "roll_back")])
def test_crash_loops_are_few_episodes_but_are_not_missed(loops, concern):
    assert judge_repeats(*parts(Scenario(32_768, crash_loops=loops)), 1, 0.1).concern == concern


@pytest.mark.parametrize(
    ("scenario", "stage", "action"),
    [
        (Scenario(), "running", "hold"),
        (Scenario(order="racks"), "finished", "finished"),
        (Scenario(order="racks", dead=0.3), "finished", "finished"),
        (Scenario(back="all"), "withdrawn", "finished"),
        (Scenario(days=160, third_version=True), "superseded", "finished"),
    ],
)
def test_a_rollout_that_is_over_is_not_held(scenario, stage, action):
    rates = rates_of(scenario)
    found = find_reach(rates.records, rates.upgrades).stage
    decision, _ = decide(rates.overall, Throughput("unmeasured"), 0.1, stage=found)
    assert (found, decision) == (stage, action)
