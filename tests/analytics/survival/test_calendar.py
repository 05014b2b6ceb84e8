"""Age against date, on invented fleets whose truth is planted."""

from dataclasses import replace
from datetime import date

import pytest

from benchmarks.habits.supplier_fleets import FIX, HABITS, TOGETHER, WORN, Fleet, Habit, step
from fleetgauge.analytics.spares.ageing import Ageing
from fleetgauge.analytics.survival.burn_in import meaning
from fleetgauge.analytics.survival.cox import fit_cox
from fleetgauge.analytics.survival.scoring import score
from fleetgauge.analytics.survival.weibull import fit_weibull
from tests.analytics.survival.lives import in_groups, lives

pytestmark = pytest.mark.filterwarnings("error")


def scored(spells, group):
    return next(s for s in score(spells, {"g": spells.group})["g"] if s.group == group)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_fleet_wide_fix_does_not_hide_a_worse_supplier(seed):
    spells = Fleet(Habit(step(150, 3, 1)), seed, bolt=2).spells()
    bolt = scored(spells, "Bolt")
    assert bolt.rate.value < 1.2 * scored(spells, "Acme").rate.value
    assert (bolt.verdict, bolt.ratio.value) == ("worse", pytest.approx(2, rel=0.2))


@pytest.mark.parametrize("habit", ["wear-out", "infant mortality and a fix", "a drifting calendar"])
def test_where_age_and_date_are_entangled_the_scorecard_says_so(habit):
    acme = scored(Fleet(HABITS[habit], 1).spells(), "Acme")
    assert (acme.verdict, acme.confounded_with) == ("undecided", "age_or_date")
    assert acme.ratio.low < 1 < acme.ratio.high


def test_a_supplier_with_a_cluster_to_itself_gets_no_verdict():
    spells = Fleet(Habit(**TOGETHER), 1, acme=2).spells()
    acme = scored(spells.assign(cluster=spells.group), "Acme")
    assert (acme.verdict, acme.confounded_with) == ("undecided", "cluster")


@pytest.mark.parametrize("habit", [name for name, habit in HABITS.items() if habit.ageing])
def test_real_ageing_is_found_whatever_the_calendar_does(habit):
    assert fit_weibull(Fleet(HABITS[habit], 2).spells()).pattern == HABITS[habit].ageing


def test_a_step_is_dated_and_leaves_the_shape_alone():
    fit = fit_weibull(Fleet(Habit(FIX, **TOGETHER), 1).spells())
    (change,) = fit.changes
    assert abs((change.day - date(2026, 5, 31)).days) <= 7
    assert fit.shape_low < 1 < fit.shape_high


def test_one_cohort_that_wears_is_not_called_worn_but_its_rise_is_planned_for():
    fit = fit_weibull(Fleet(Habit(**TOGETHER, **WORN), 1).spells())
    assert (fit.pattern, fit.is_steady, fit.shape) == ("rising", True, pytest.approx(2, rel=0.1))
    assert "can't tell age from the date" in meaning(fit, [])
    cohorts, on_hand = [(330, 0.5), (0, 0.5)], [(330, 1.0)]
    either, worn = (Ageing("", f, 1, on_hand) for f in (fit, replace(fit, pattern="wear_out")))
    assert either.rate_factor(cohorts, 30) == pytest.approx(worn.rate_factor(on_hand, 30))
    assert worn.rate_factor(cohorts, 30)[0] < 0.6 * worn.rate_factor(on_hand, 30)[0]


def test_without_dates_too_one_comparison_has_one_figure():
    spells = in_groups(a=lives(1, 900, 1, 900, watched=200), b=lives(2, 900, 2.5, 400))
    by_cox = fit_cox(spells, ["a", "b"]).ratios["b"]
    assert vars(scored(spells, "b").ratio) == pytest.approx(vars(by_cox))
