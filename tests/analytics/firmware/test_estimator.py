import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

from fleetgauge.analytics.firmware import Ratio, Throughput
from fleetgauge.analytics.firmware.decision import decide, gpu_hours_needed
from fleetgauge.analytics.firmware.estimator import Estimator, Exposure
from fleetgauge.analytics.firmware.likeness import fault_level, racks_differ
from fleetgauge.analytics.firmware.sequence import critical_deviance, critical_t
from fleetgauge.analytics.firmware.throughput import judge_side_by_side, judge_throughput
from tests.support import reference_data


def looks_of(events, is_candidate, stratum=0, gpu_hours=1.0):
    """From a matrix of days by units; the other arguments are stretched to it."""
    day, unit = np.indices(events.shape)
    columns = (day, stratum, unit, is_candidate, gpu_hours)
    exposure = Exposure(*(np.broadcast_to(c, events.shape).ravel() for c in columns))
    return Estimator(exposure).looks(events.ravel().astype(float))


def has_verdict(looks):
    low, high = looks.limits()
    return bool(((low > 1) | (high < 1)).any())


def test_the_ratio_and_its_variance_are_mantel_haenszels_and_greenland_robins():
    # Stratum 0: 30 in 100 hours against 60 in 300. Stratum 1: 40 in 400 against 5 in 100.
    events, hours = np.array([[30, 60, 40, 5]]), np.array([100.0, 300, 400, 100])
    looks = looks_of(events, np.array([True, False] * 2), np.array([0, 0, 1, 1]), hours)
    top, bottom = 30 * 0.75 + 40 * 0.2, 60 * 0.25 + 5 * 0.8
    assert looks.evidence.ratio[0] == pytest.approx(top / bottom)
    poisson = looks.evidence.times(looks.dispersion)
    variance = (90 * 0.25 * 0.75 + 45 * 0.8 * 0.2) / (top * bottom)
    assert 1 / poisson.candidate[0] + 1 / poisson.baseline[0] == pytest.approx(variance)


@pytest.mark.parametrize("information", [5, 300, 4000])
def test_at_the_critical_deviance_the_mixtures_likelihood_ratio_is_20(information):
    score = math.sqrt(critical_deviance(information) * information)

    def weighted(effect):
        mixture = 0.7 * stats.norm.pdf(effect, 0, 0.2) + 0.3 * stats.norm.pdf(effect, 0, 1.2)
        return math.exp(effect * score - effect**2 * information / 2) * mixture

    peak, reach = score / information, 9 / math.sqrt(information)
    assert integrate.quad(weighted, peak - reach, peak + reach)[0] == pytest.approx(20, 1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_swapping_the_versions_inverts_the_limits(seed):
    rng = np.random.default_rng(seed)
    events, side, stratum = (
        rng.poisson(0.5, (20, 60)),
        rng.random(60) < 0.3,
        rng.integers(3, size=60),
    )
    low, high = looks_of(events, side, stratum).open_ended_limits(0.05)
    other_low, other_high = looks_of(events, ~side, stratum).open_ended_limits(0.05)
    assert low[5:] * other_high[5:] == pytest.approx(1, 1e-6)
    assert high[5:] * other_low[5:] == pytest.approx(1, 1e-6)


@pytest.mark.parametrize("where", [np.s_[:, 0], np.s_[7, :30]], ids=["one node", "one day"])
def test_a_repeat_offender_or_a_burst_is_no_verdict_but_as_many_spread_out_are(where):
    side, events = np.arange(200) < 100, np.zeros((30, 200))
    events[np.arange(200) % 30, np.arange(200)] = 1
    spread = events.copy()
    spread[np.arange(300) % 30, np.arange(300) // 3] += 1
    events[where] += 10
    assert events.sum() == spread.sum()
    assert not has_verdict(looks_of(events, side))
    assert has_verdict(looks_of(spread, side))


def test_with_no_event_on_one_side_there_is_one_limit_and_with_none_at_all_no_ratio():
    side = np.arange(40) < 20
    looks = looks_of(np.ones((10, 40)) * ~side, side)
    low, high = looks.limits()
    assert (looks.evidence.ratio[-1], low[-1]) == (0, 0)
    assert 0 < high[-1] < 0.1
    quiet = looks_of(np.zeros((10, 40)), side)
    assert np.isnan(quiet.evidence.ratio[-1])
    assert [limit[-1] for limit in quiet.limits()] == [0, np.inf]
    assert gpu_hours_needed(quiet, 0.1, 90) > 1000 * 400


def test_the_hours_still_needed_are_those_after_which_harm_is_excluded():
    side, events = np.arange(100) < 50, np.ones((200, 100))
    needed = gpu_hours_needed(looks_of(events[:10], side), 0.1, 90)
    first_day_clear = np.argmax(looks_of(events, side).limits()[1] < 1.1) + 1
    assert first_day_clear > 20
    assert 10 + needed / 100 == pytest.approx(first_day_clear, abs=1.5)


@pytest.mark.slow
def test_placebos_laid_over_the_real_trace_seldom_get_a_verdict():
    trace = pd.DataFrame(json.loads(reference_data("infinitehbd/fault_trace.json").read_text()))
    starts = trace[trace["event_type"] == "fault_start"]
    faults = np.zeros((349, 400))
    np.add.at(faults, (starts["event_time"].astype(int), pd.factorize(starts["node_id"])[0]), 1)
    assert faults.sum() == 584
    rng, verdicts = np.random.default_rng(0), {"random": 0, "worst": 0}
    for start in range(60, 260, 2):
        known, days = faults[:start].sum(axis=0), np.arange(90)[:, None]
        rank = np.argsort(np.argsort(rng.random(400) / 2 - known))
        sides = {"random": rng.permutation(400) < 200, "worst": days >= rank * 60 // 400}
        for order, side in sides.items():
            verdicts[order] += has_verdict(
                looks_of(faults[start : start + 90], side, fault_level(known))
            )
    assert max(verdicts.values()) <= 5


def test_bad_racks_are_told_from_bad_nodes_and_from_bursts():
    rng, rack = np.random.default_rng(1), np.arange(18_000) // 18

    def differ(early_rate, late_rate):
        return racks_differ(rack, rack * 0, rng.poisson(early_rate), rng.poisson(late_rate))

    by_rack, by_node = rng.gamma(2, 0.1, (2, 1000))[:, rack], rng.gamma(2, 0.1, 18_000)
    assert differ(by_rack[0], by_rack[0])
    assert not differ(by_node, by_node)
    assert not differ(by_rack[0], by_rack[1])


@pytest.mark.parametrize(
    ("low", "high", "speed", "action"),
    [
        (0.9, 1.09, "holds", "proceed"),
        (0.9, 1.09, "unmeasured", "proceed"),
        (1.01, 1.09, "holds", "proceed"),
        (0.9, 1.11, "holds", "hold"),
        (0.9, None, "holds", "hold"),
        (0.7, 0.9, "undecided", "hold"),
        (0.7, 0.9, "falls", "roll_back"),
        (1.01, 1.3, "holds", "roll_back"),
    ],
)
def test_the_action(low, high, speed, action):
    assert decide(Ratio(9, 9, 100, 100, 1, low, high), Throughput(speed), 0.1)[0] == action


def test_throughput_in_one_kind_of_job_is_a_t_interval_and_other_kinds_are_ignored():
    old, new = np.log([400, 404, 398, 401]), np.log([399, 396, 403])
    attempts = pd.DataFrame(
        {
            "kind": [0] * 7 + [1],
            "is_candidate": [False] * 4 + [True] * 4,
            "log_speed": [*old, *new, 0],
        }
    )
    found = judge_throughput(attempts, 0.02)
    assert found.ratio == pytest.approx(np.exp(new.mean() - old.mean()))
    # At each limit, Student's t is 20 times as likely under a slope of 3 noises as under none.
    stretch = np.sqrt(1 + 3**2 / (1 / 4 + 1 / 3))
    for limit in (found.low, found.high):
        t = stats.ttest_ind(new - np.log(limit), old).statistic
        assert stats.t.pdf(t, 5, scale=stretch) / stats.t.pdf(t, 5) == pytest.approx(20)
    assert [judge_throughput(attempts, m).status for m in (0.05, 0.005)] == ["holds", "undecided"]


def test_daily_looks_at_equal_throughput_rarely_miss_it():
    """An ordinary t interval misses at some look in about a third of these."""
    old, new = np.random.default_rng(5).normal(0, 0.05, (2, 90, 2000))
    missed = np.zeros(2000, bool)
    for days in range(2, 91):
        t = stats.ttest_ind(new[:days], old[:days]).statistic
        missed |= abs(t) > critical_t(days / 2, 2 * days - 2)
    assert 0.01 < missed.mean() <= 0.05


@pytest.mark.parametrize(
    ("by_firmware", "by_code", "status"), [(1, 0.9, "holds"), (0.95, 1.1, "falls")]
)
def test_a_change_of_code_during_a_rollout_is_not_put_down_to_it(by_firmware, by_code, status):
    chance, day = np.random.default_rng(0), np.repeat(np.arange(20), 20)
    is_candidate = chance.random(400) < day / 19
    speed = np.where(is_candidate, by_firmware, 1) * np.where(day >= 10, by_code, 1)
    attempts = pd.DataFrame({"kind": 0, "day": day, "is_candidate": is_candidate})
    attempts["log_speed"] = np.log(speed) + chance.normal(0, 0.005, 400)
    found = judge_side_by_side(attempts, 0.02)
    assert (found.status, found.ratio) == (status, pytest.approx(by_firmware, abs=0.003))
    assert judge_throughput(attempts, 0.02).status != status
