import numpy as np
import pytest

from fleetgauge.analytics.firmware.boundary import critical_z, due, even_critical_z


def test_one_look_is_an_ordinary_test():
    assert critical_z(np.array([10.0]), np.array([0.025])) == pytest.approx([1.96], abs=0.005)


@pytest.mark.parametrize("pace", ["even", "growing", "paused"])
def test_a_random_walk_passes_the_boundary_as_often_as_is_due(pace):
    days = np.arange(1.0, 181)
    daily = {"even": days**0, "growing": days, "paused": days % 20 < 10}[pace] * 1.0
    z = critical_z(daily.cumsum(), 0.05 * due(days, 90))
    steps = np.random.default_rng(0).normal(size=(40_000, 180)) * np.sqrt(daily)
    passed = np.logical_or.accumulate(steps.cumsum(axis=1) > z * np.sqrt(daily.cumsum()), axis=1)
    # Nine tenths of 5% by day 90, a quarter of that by day 45, and half the rest by day 180.
    due_by_then = pytest.approx([0.01125, 0.045, 0.0475], rel=0.1, abs=0.002)
    assert passed.mean(axis=0)[[44, 89, 179]] == due_by_then


def test_a_day_is_judged_alike_however_long_the_looks_go_on():
    assert even_critical_z(400, 90, 0.035)[:30] == pytest.approx(even_critical_z(30, 90, 0.035))
