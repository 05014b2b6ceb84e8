import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks import review as study
from fleetgauge.analytics.review.noise import Count, Level, level_change, rate_change


def weeks(*counts, hours=1.0):
    return [Count(count, count, hours) for count in counts]


def test_with_no_bursts_the_limits_near_the_exact_ones():
    found = rate_change([*weeks(*[40] * 5000), Count(30, 30, 0.5)], assumed_bursts=1)
    exact = stats.binomtest(30, 70).proportion_ci()
    assert (found.direction, found.ratio, found.dispersion) == ("noise", 1.5, 1)
    assert [found.low, found.high] == pytest.approx([2 * p / (1 - p) for p in exact], rel=1e-3)


def test_one_incident_that_stops_many_jobs_is_no_trend():
    steady = weeks(*[30] * 20)
    assert rate_change([*steady, Count(90, 90, 1)]).direction == "rose"
    assert rate_change([*steady, Count(90, 30 + 60**2, 1)]).direction == "noise"


def test_a_fleet_that_always_swings_needs_a_larger_change():
    assert rate_change(weeks(*[100, 104] * 10, 180)).direction == "rose"
    assert rate_change(weeks(*[160, 104] * 10, 180)).direction == "noise"


def test_more_exposure_at_the_same_rate_is_no_change():
    found = rate_change([Count(300, 300, 1), Count(900, 900, 3)])
    assert (found.direction, found.ratio) == ("noise", pytest.approx(1))


@pytest.mark.parametrize("last", [None, Count(3, 3, 0)])
def test_a_week_with_no_exposure_is_not_compared(last):
    assert rate_change([*weeks(5, 5), last, *weeks(500)]).direction == "unknown"


@given(st.integers(0, 3000), st.integers(0, 3000), st.floats(1e-3, 1e3), st.integers(1, 3000))
def test_swapping_the_weeks_turns_the_answer_round(before, now, hours, size):
    pair = [Count(before, before * max(min(size, before), 1), 1), Count(now, now, hours)]
    forth, back = rate_change(pair), rate_change(pair[::-1])
    assert back.direction == {"rose": "fell", "fell": "rose", "noise": "noise"}[forth.direction]
    if forth.ratio:
        assert forth.low <= forth.ratio <= (forth.high or np.inf)


@pytest.mark.parametrize("draw", [study.bursts, study.shared_incidents])
def test_a_steady_fleet_seldom_raises_an_alarm_where_poisson_often_would(draw):
    steady = study.series(draw, 30, earlier=8, trials=400)
    assert np.mean([*map(study.is_flagged, steady)]) < 0.06
    assert np.mean([*map(study.is_flagged_by_poisson, steady)]) > 0.2


def test_a_doubling_is_found_in_a_large_fleet():
    assert (
        np.mean([*map(study.is_flagged, study.series(study.bursts, 300, 26, 100, rise=2))]) > 0.95
    )


def test_a_level_is_judged_by_its_own_earlier_changes():
    def direction(*values, days=7):
        levels = [*map(Level, values[:-1]), Level(values[-1], days)]
        return level_change(levels, is_share=False).direction

    # Six changes of 1 are worth 4, and Student's t for 4 is 2.776.
    history = (10, 11, 10, 11, 10, 11, 10)
    assert [direction(*history, last) for last in (12.7, 12.8, 7.2)] == ["noise", "rose", "fell"]
    assert direction(*history, 15, days=1) == "noise"
    assert direction(10, 11, 10, 11, 99) == "unknown"
    assert direction(*[1] * 9, 0.9) == "unknown"


def test_steady_availability_seldom_raises_an_alarm():
    assert 0.01 < study.level_alarms(earlier=26, trials=400) < 0.08
