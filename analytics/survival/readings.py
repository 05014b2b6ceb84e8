"""The ways to share a change of rate between age and date, where the records leave it open.

A unit's age is the date less its birth. So where each group was born at one time, "the rate rises
with age" and "it rises with the date, and the older group is worse" fit every record alike. Each
reading settles that by one assumption, and a comparison must hold under all of them.
"""

from dataclasses import dataclass

import numpy as np

from fleetgauge.analytics.survival.cells import Cells
from fleetgauge.analytics.survival.regression import Fit, Model, fit
from fleetgauge.analytics.survival.spells import FEWEST_FAILURES, Array
from fleetgauge.analytics.survival.steps import with_steps

_BENDS_DAYS = np.array([7, 30, 90, 180, 365, 730, 1460])
_BEND_PENALTY = 2.0
EARLY_LIFE_DAYS = np.array([3, 7, 14, 30, 45, 60, 90])
_WORSE_FIT = 6.0
"""In Akaike's criterion: about twenty times less likely."""


@dataclass(frozen=True)
class Reading:
    fit: Fit
    spread: float = 1.0
    """Of the whole fleet's bursts, where the calendar is too plain to take them up."""


def assuming_nothing(cells: Cells, same_dates: Model) -> Fit:
    """A rate for each date and a free curve for age, which only staggered births can settle."""
    return fit(_free_curve(cells, same_dates).adding(_below(cells, EARLY_LIFE_DAYS), 1.0))


def readings(cells: Cells, same_dates: Fit, free: Fit, spread: float) -> list[Reading]:
    """Those that the records don't rule out. `same_dates` is one if age shows no effect."""
    model = same_dates.model
    early_only = fit(model.adding(_below(cells, _early_life(cells))))
    power_law = fit(model.adding(mean_log_age(cells)))
    best = min(each.aic(spread) for each in (early_only, power_law, free))
    stepped = (
        with_steps(cells, power_law.model, ages_until=EARLY_LIFE_DAYS[-1]),
        with_steps(cells, _free_curve(cells, model), ages_until=np.inf),
    )
    found = [Reading(each.fit, each.spread) for each in stepped]
    found += [Reading(f) for f in (early_only, power_law) if f.aic(spread) <= best + _WORSE_FIT]
    is_ageless = same_dates.aic(spread) <= best + _WORSE_FIT / 2
    return [Reading(same_dates)] * is_ageless + found


def mean_log_age(cells: Cells) -> Array:
    first, last = np.maximum(cells.from_age, 1e-12), cells.to_age
    mean = (last * np.log(last) - first * np.log(first)) / (last - first) - 1
    return np.asarray(np.nan_to_num(mean))


def _free_curve(cells: Cells, model: Model) -> Model:
    """A power law that may bend, and a steady drift."""
    log_age = mean_log_age(cells)
    years = np.nan_to_num(cells.from_age + cells.to_age) / 730
    bends = np.maximum(log_age[:, None] - np.log(_BENDS_DAYS[cells.age.max() > _BENDS_DAYS]), 0)
    return model.adding(np.column_stack([log_age, years])).adding(bends, _BEND_PENALTY)


def _early_life(cells: Cells) -> Array:
    """The ages that part it. It ends soon enough to leave every group some time to be compared."""
    is_counted = np.bincount(cells.group, cells.failures) >= FEWEST_FAILURES
    ages, days = (np.bincount(cells.group, x * cells.exposure)[is_counted] for x in (cells.age, 1))
    mean_ages = ages / days
    end = 1.1 * mean_ages[mean_ages > 0].min(initial=np.inf)
    return np.extract(end >= EARLY_LIFE_DAYS, EARLY_LIFE_DAYS)


def _below(cells: Cells, age_days: Array) -> Array:
    return (cells.age[:, None] < age_days) * 1.0
