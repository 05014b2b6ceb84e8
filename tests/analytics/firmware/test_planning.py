from collections import Counter

import numpy as np
import pytest

from fleetgauge.analytics.firmware import Rack, draw_waves, size_canary
from fleetgauge.analytics.firmware.estimator import Estimator, Exposure
from tests.support import cli

RACKS = [Rack("c", f"r{n}", "ab"[n % 2], 72, faults=n % 5) for n in range(200)]
PLAN = (
    "firmware",
    "plan",
    "--gpus",
    400_000,
    "--baseline-mtbi",
    47_000,
    "--candidate-mtbi",
    54_000,
)


@pytest.mark.slow
def test_a_planned_canary_has_about_the_power_asked_for():
    canary = size_canary(400_000, 47_000, 54_000, days=60, dispersion=2)
    day, unit = (index.ravel() for index in np.indices((canary.days, 200)))
    side, hours = unit < 200 * canary.canary_gpus / 400_000, np.full(len(day), 2000 * 24.0)
    estimator, rng = Estimator(Exposure(day, day * 0, unit, side, hours)), np.random.default_rng(0)
    # Incidents that come in pairs have a dispersion of 2.
    pairs = hours / np.where(side, 54_000, 47_000) / 2
    found = [(estimator.looks(2.0 * rng.poisson(pairs)).limits()[1] < 1).any() for _ in range(200)]
    assert 0.72 < np.mean(found) < 0.92


def test_the_canary_is_the_smallest_that_fits_or_else_half():
    canary = size_canary(400_000, 47_000, 54_000)
    smaller = size_canary(400_000, 47_000, 54_000, share=canary.canary_gpus / 400_000 - 0.01)
    assert (canary.fits, smaller.fits) == (True, False)
    assert canary.days <= 90 < smaller.days
    small_fleet = size_canary(4000, 47_000, 54_000)
    assert (small_fleet.fits, small_fleet.canary_gpus) == (False, 2000)


@pytest.mark.slow
def test_a_small_fleet_gets_the_margin_that_it_can_settle_in_its_time():
    canary = size_canary(4096, 47_000, dispersion=1)
    assert (canary.fits, canary.days, canary.canary_gpus) == (False, 90, 2048)
    day, unit = (index.ravel() for index in np.indices((90, 128)))
    hours, rng = np.full(len(day), 32 * 24.0), np.random.default_rng(0)
    estimator = Estimator(Exposure(day, day * 0, unit, unit < 64, hours))
    highs = [estimator.looks(1.0 * rng.poisson(hours / 47_000)).limits()[1] for _ in range(150)]
    assert 0.7 < np.mean(np.min(highs, axis=1) < 1 + canary.margin) < 0.9
    said = cli("firmware", "plan", "--gpus", 4096, "--baseline-mtbi", 47_000, "--dispersion", 1)
    assert f"compare --days 90 --margin {canary.margin:g}" in said.stdout


def test_waves_hold_each_rack_once_and_are_balanced_random_and_repeatable():
    canary, early = size_canary(200 * 72, 47_000, 54_000, share=0.25), Counter()
    for seed in range(200):
        pilot, followers, rest = draw_waves(RACKS, canary, seed)
        first = pilot.racks + followers.racks
        assert Counter(first + rest.racks) == Counter(RACKS)
        assert set(Counter((rack.platform, rack.faults) for rack in first).values()) == {5}
        early.update(first)
    assert all(25 < early[rack] < 75 for rack in RACKS)
    assert draw_waves(RACKS, canary, 1) == draw_waves(RACKS[::-1], canary, 1)


def test_a_plan_by_size_needs_no_workspace(workspace):
    assert cli(*PLAN, "--json", workspace=workspace).json["waves"] == []
    assert not workspace.root.exists()


@pytest.mark.parametrize(
    "option",
    [
        "--gpus",
        "--baseline-mtbi",
        "--candidate-mtbi",
        "--days",
        "--canary-share",
        "--power",
        "--dispersion",
        "--margin",
    ],
)
@pytest.mark.parametrize("value", ["0", "-1", "nan", "9" * 30, "9" * 400], ids=lambda v: v[:3])
def test_a_bad_number_gets_one_sentence(option, value):
    run = cli(*PLAN, option, value)
    assert (run.exit_code, option in run.errors[0]) == (2, True)
