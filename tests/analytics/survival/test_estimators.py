"""Against lifelines on the plain rows, statsmodels, figures worked by hand and planted truths."""

import numpy as np
import pandas as pd
import pytest
from lifelines import AalenJohansenFitter, CoxPHFitter
from lifelines.statistics import proportional_hazard_test
from statsmodels.duration.hazard_regression import PHReg

from fleetgauge.analytics.survival import cells
from fleetgauge.analytics.survival.burn_in import burn_in_gains, meaning
from fleetgauge.analytics.survival.cox import fit_cox
from fleetgauge.analytics.survival.curves import competing_risks, kaplan_meier
from fleetgauge.analytics.survival.recurrence import recurrence
from fleetgauge.analytics.survival.scoring import score
from fleetgauge.analytics.survival.spells import NoEstimateError
from fleetgauge.analytics.survival.weibull import fit_weibull
from tests.analytics.survival.lives import histories, in_groups, lives


def frame(*rows):
    return pd.DataFrame(rows, columns=["entry_days", "exit_days", "failed"])


def covers(estimate, truth):
    return estimate.low < truth < estimate.high


def test_a_late_entrant_is_at_risk_only_after_it_enters():
    spells = frame((0, 10, 1), (0, 20, 0), (10, 30, 1), (0, 40, 0))
    at = kaplan_meier(spells, {"5": 5, "10": 10, "35": 35, "41": 41}).at
    assert (at["10"].survival, at["35"].survival) == pytest.approx((2 / 3, 1 / 3))
    assert (at["5"].survival, at["5"].low) == (1, pytest.approx(0.025 ** (1 / 3)))
    assert at["41"] is None


@pytest.mark.parametrize("early", [(0, 2, 1), (0, 2, 0)], ids=["emptied", "gap"])
def test_a_curve_does_not_cross_ages_that_nobody_was_watched_at(early):
    curve = kaplan_meier(frame(early, (50, 60, 1), (50, 90, 0)), {"young": 30, "old": 70})
    assert (curve.from_days, curve.at["young"], curve.at["old"].survival) == (50, None, 0.5)


def test_competing_risks_match_lifelines_and_sum_to_one():
    spells = lives(1, 120, 1.3, 300)
    spells["cause"] = np.random.default_rng(1).choice(["a", "b"], len(spells))
    codes = spells.failed * np.where(spells.cause == "a", 1, 2)
    theirs = AalenJohansenFitter().fit(spells.exit_days, codes, event_of_interest=1)
    shares = {risk.cause: risk.incidence["t"] for risk in competing_risks(spells, {"t": 200})}
    assert shares["a"].value == pytest.approx(theirs.cumulative_density_.loc[:200].iloc[-1, 0])
    limits = sorted(theirs.confidence_interval_.loc[:200].iloc[-1])
    assert [shares["a"].low, shares["a"].high] == pytest.approx(limits)
    lasting = kaplan_meier(spells, {"t": 200}).at["t"].survival
    assert shares["a"].value + shares["b"].value + lasting == pytest.approx(1)


def test_cox_matches_statsmodels_with_ties_late_entry_and_strata():
    spells = in_groups(
        a=lives(1, 200, 1.5, 400, oldest_entry=200), b=lives(2, 200, 1.5, 400, ratio=2)
    )
    spells = spells.assign(
        entry_days=(spells.entry_days // 20 * 20 - 0.5).clip(lower=0),
        exit_days=np.ceil(spells.exit_days / 20) * 20,
        stratum=spells.index % 2,
    )
    theirs = PHReg(
        spells.exit_days.to_numpy(), (spells[["group"]] == "b").to_numpy(float), spells.failed.to_numpy(),
        entry=spells.entry_days.to_numpy(), strata=spells.stratum.to_numpy(), ties="efron",
    ).fit()  # fmt: skip
    ratio = fit_cox(spells, ["a", "b"]).ratios["b"]
    limits = np.exp(theirs.conf_int()[0])
    assert (ratio.value, ratio.low, ratio.high) == pytest.approx(
        (np.exp(theirs.params[0]), *limits), rel=1e-3
    )


def test_pooling_ages_into_200_bands_hardly_moves_a_ratio(monkeypatch):
    spells = in_groups(
        a=lives(3, 700, 2, 400, oldest_entry=300), b=lives(4, 700, 2, 400, watched=200, ratio=3)
    )
    exact = fit_cox(spells, ["a", "b"]).ratios["b"]
    monkeypatch.setattr(cells, "_MOST_AGED_CELLS", 400)
    assert vars(fit_cox(spells, ["a", "b"]).ratios["b"]) == pytest.approx(vars(exact), rel=0.01)


def test_the_check_of_proportional_hazards():
    alike = in_groups(
        a=lives(5, 150, 1, 200, watched=1e9), b=lives(6, 150, 1, 200, watched=1e9, ratio=1.3)
    )
    rows = alike.assign(b=alike.group == "b")[["exit_days", "failed", "b"]]
    theirs = proportional_hazard_test(CoxPHFitter().fit(rows, "exit_days", "failed"), rows, "rank")
    found = fit_cox(alike, ["a", "b"])
    assert (found.is_proportional, found.proportional_p) == (
        True,
        pytest.approx(theirs.p_value[0], abs=0.03),
    )
    crossing = fit_cox(in_groups(a=lives(7, 200, 0.7, 300), b=lives(8, 200, 2.5, 300)), ["a", "b"])
    assert crossing.is_proportional is False
    assert crossing.earlier["b"].high < 1 < crossing.later["b"].low


def test_repeat_offenders_widen_a_ratio():
    spells = in_groups(
        **{g: histories(n, 1500, 1, 200, frailty_variance=2) for n, g in enumerate("ab")}
    )
    by_cox = fit_cox(spells, ["a", "b"]).ratios["b"]
    by_scorecard = score(spells, {"g": spells.group})["g"][0].ratio
    # Two negative binomial counts: variance = mean + 2 * mean ** 2.
    expected = 1.96 * np.sqrt(2 * (200 / 365 + 2) / 1500)
    for ratio in (by_cox, by_scorecard):
        assert np.log(ratio.high / ratio.value) == pytest.approx(expected, rel=0.15)


def test_one_bad_day_convicts_nobody():
    spells = in_groups(a=lives(1, 2000, 1, 6000), b=lives(2, 2000, 1, 6000))
    spells.loc[spells.index[~spells.failed][-100:], ["exit_days", "failed"]] = [200.0, True]
    for born_day, is_convicted in ((np.nan, True), (0.0, False)):
        dated = spells.assign(born_day=born_day)
        assert (fit_cox(dated, ["a", "b"], check=False).ratios["b"].low > 1) == is_convicted
        assert (score(dated, {"g": dated.group})["g"][0].verdict == "worse") == is_convicted


def test_a_group_with_no_failures_or_no_shared_ages_gets_no_ratio():
    spells = in_groups(
        a=lives(1, 60, 1, 300),
        b=lives(2, 60, 1, 300),
        clean=frame((0, 300, False)),
        old=frame((900, 950, True)),
    )
    assert list(fit_cox(spells, ["a", "b", "clean", "old"]).ratios) == ["a", "b"]
    with pytest.raises(NoEstimateError, match="--reference"):
        fit_cox(spells, ["clean", "a", "b", "old"])


def test_recurrence_finds_the_mean_count_and_who_fails_again():
    even = recurrence(histories(1, 3000, 0.5, 100), {"t": 100, "past": 400})
    assert (covers(even.mean_failures["t"], 1), even.mean_failures["past"]) == (True, None)
    assert covers(even.ratio_after_failure, 1)
    assert even.units_by_failures["0"] == pytest.approx(3000 * np.exp(-np.sqrt(3.65)), rel=0.1)
    assert (
        recurrence(histories(2, 1000, 1, 300, frailty_variance=1), {}).ratio_after_failure.low > 1.5
    )
    assert recurrence(lives(3, 100, 1, 300), {}) is None


def test_burn_in_gains_match_the_planted_curve_and_are_never_extrapolated():
    fit = fit_weibull(histories(4, 4000, 0.5, 400, watched=500))
    (gain,) = burn_in_gains(fit, [14, 300])
    avoided = (np.sqrt(365.25) - np.sqrt(379.25) + np.sqrt(14)) / 20
    assert covers(gain.avoided_per_1000_units, 1000 * avoided)
    assert covers(gain.share_avoided, avoided / (np.sqrt(365.25) / 20))
    late = fit_weibull(lives(5, 9000, 0.5, 900, oldest_entry=200).query("entry_days > 30"))
    assert burn_in_gains(late, [14]) == []
    assert "can't show" in meaning(late, [])
    assert "would buy nothing" in meaning(fit_weibull(lives(6, 500, 3, 400)), [])


@pytest.mark.parametrize("shape", [0.5, 1, 2])
def test_without_ages_nothing_is_said_of_age(shape):
    fit = fit_weibull(lives(1, 2000, shape, 900), ages_known=False)
    assert "since the records began" in meaning(fit, burn_in_gains(fit, [7]), ages_known=False)


def test_the_scorecard_tells_a_bad_maker_from_the_hall_that_it_fills():
    sizes = {("bad", "x"): 1800, ("bad", "y"): 200, ("good", "x"): 200, ("good", "y"): 1800}
    spells = pd.concat(
        [
            histories(n, count, 1, 500, ratio=2 if maker == "bad" else 1).assign(
                maker=maker, hall=hall
            )
            for n, ((maker, hall), count) in enumerate(sizes.items())
        ],
        ignore_index=True,
    )
    found = score(spells, {"maker": spells.maker, "hall": spells.hall})
    maker, hall = found["maker"][0], found["hall"][0]
    assert (maker.group, hall.group, hall.ratio.low > 1.5) == ("bad", "x", True)
    assert covers(maker.like_for_like, 2)
    assert covers(hall.like_for_like, 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(25))
def test_small_and_odd_tables_give_figures_or_reasons(seed):
    random = np.random.default_rng(seed)
    count = random.choice([1, 2, 5, 15, 40])
    entry = random.integers(0, 4, count) * random.choice([0, 1, 30])
    spells = frame(
        *zip(
            entry,
            entry + random.integers(0, 5, count),
            random.random(count) < random.choice([0, 0.6, 1]),
            strict=True,
        )
    )
    spells = spells.assign(
        group=random.choice(["a", "b", "c"], count), cause=random.choice(["x", "y"], count)
    )
    curve = kaplan_meier(spells, {"t": 3})
    assert all(0 <= p.low <= p.survival <= p.high <= 1 and p.low < p.high for p in curve.points)
    shares = [risk.incidence["t"] for risk in competing_risks(spells, {"t": 3})]
    if curve.at["t"]:
        assert curve.at["t"].survival + sum(share.value for share in shares) == pytest.approx(1)
    ratios = [s.ratio for s in score(spells, {"g": spells.group})["g"] if s.ratio]
    try:
        ratios += fit_cox(spells, sorted(set(spells.group))).ratios.values()
    except NoEstimateError as reason:
        assert "converge" not in str(reason)  # noqa: PT017
    assert all(r.low <= r.value <= r.high < np.inf for r in ratios)
