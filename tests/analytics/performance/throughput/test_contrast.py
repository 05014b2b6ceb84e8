import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from fleetgauge.analytics.performance.throughput.contrast import contrast


def runs(seed, count=40, effect=-0.1):
    rng = np.random.default_rng(seed)
    kind, other = rng.integers(4, size=count), rng.integers(2, size=count)
    is_candidate = rng.random(count) < 0.3 + 0.4 * other
    speed = kind + 0.05 * other + effect * is_candidate + rng.normal(0, 0.02, count)
    columns = {"kind": kind, "other": other, "is_candidate": is_candidate, "log_speed": speed}
    return pd.DataFrame(columns | {"run_id": range(count), "stepping_s": 1.0, "week": 0})


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_statsmodels(seed):
    frame = runs(seed, 80)
    fit = smf.ols("log_speed ~ C(kind) + C(other) + is_candidate", frame).fit()
    term, found = "is_candidate[T.True]", contrast(frame, ["other"])
    expected = np.exp([fit.params[term], *fit.conf_int().loc[term]])
    assert (found.ratio, found.low, found.high) == pytest.approx(tuple(expected))


def test_more_attempts_of_the_same_runs_and_their_order_change_nothing():
    frame = runs(0)
    repeated = pd.concat([frame] * 5).sample(frac=1, random_state=0).reset_index(drop=True)
    assert contrast(repeated, ["other"]) == contrast(frame, ["other"])


def test_luck_that_a_week_shares_widens_the_interval():
    frame = runs(0, 160, effect=0).assign(week=np.arange(160) // 20, kind=0)
    frame["is_candidate"] = frame["week"] >= 4
    frame["log_speed"] = np.random.default_rng(0).normal(0, 0.03, 8)[frame["week"]]
    shared, independent = contrast(frame), contrast(frame.assign(week=0))
    assert shared.high - shared.low > 4 * (independent.high - independent.low)


def test_what_changed_together_is_named():
    frame = runs(0)
    assert contrast(
        frame.assign(twin=frame["is_candidate"]), ["other", "twin"]
    ).inseparable_from == ["twin"]


def test_one_run_a_side_has_no_interval_and_unlike_runs_no_ratio():
    pair = runs(0, 2).assign(kind=0, is_candidate=[False, True], log_speed=np.log([2, 3]))
    found = contrast(pair)
    assert (found.ratio, found.low, found.p_value) == (pytest.approx(1.5), None, None)
    assert contrast(pair.assign(kind=[0, 1])) is None
