"""Finds the dates, or the ages, at which the rate of failures changed at a stroke."""

from dataclasses import dataclass, replace

import numpy as np

from fleetgauge.analytics.survival.cells import Cells, numbered
from fleetgauge.analytics.survival.regression import Fit, Model, fit
from fleetgauge.analytics.survival.spells import Array

_CLEAR = 11.0
"""The best of all places for a step reaches this chi-square by chance in about 1 record of 30."""
_CLEARLY_BETTER = 5.0
_FEWEST_BESIDE = 10
"""The failures to be expected on each side of a step, for a chi-square to mean anything."""


@dataclass(frozen=True)
class Stepped:
    fit: Fit
    ticks: list[int]
    """The first tick after each step in the calendar, in order."""
    spread: float
    """How many times a Poisson's the variance of the fit's errors is, from tick to tick."""

    def misfit(self, spread: float) -> float:
        """A deviance that charges for each step."""
        return _CLEAR * len(self.ticks) - 2 * self.fit.log_likelihood / spread


def with_steps(
    cells: Cells,
    model: Model,
    *,
    ages_until: float = 0,
    at_least: int = 0,
    at_most: int = 6,
) -> Stepped:
    """The model with a calendar that is level but for the steps that the records show.

    A step in one cohort fits an age as well as a date. Where neither fits clearly better, it is
    taken for an age up to `ages_until`. Without that, every step is a date's.
    """
    ticks: list[int] = []
    age_place = _age_places(cells)
    found = fit(replace(model, moment=cells.stratum))
    for count in range(at_most):
        spread = _unevenness(cells, found)
        tick, by_date = _best_step(found, cells.tick)
        place, by_age = _best_step(found, age_place) if ages_until else (0, 0.0)
        if max(by_date, by_age) <= (_CLEAR * spread if count >= at_least else 0):
            break
        stretch = np.searchsorted(sorted([*ticks, tick]), cells.tick, side="right")
        dated = fit(replace(found.model, moment=numbered(cells.stratum, stretch)))
        if by_age > by_date / 2:
            is_older = age_place >= place
            aged = fit(found.model.adding(is_older))
            lean = _CLEARLY_BETTER * (1 if cells.age[is_older].min() <= ages_until else -1)
            if not by_date or 2 * (aged.log_likelihood - dated.log_likelihood) > -lean * spread:
                found = aged
                continue
        found, ticks = dated, sorted([*ticks, tick])
    return Stepped(found, ticks, _unevenness(cells, found))


def _age_places(cells: Cells) -> Array:
    """Ages, in ticks."""
    return numbered(np.floor(cells.age / np.nanmax(np.r_[cells.to_age - cells.from_age, 1e-9])))


def _best_step(found: Fit, place: Array) -> tuple[int, float]:
    """The place from which a change of rate would best mend the fit, and its score test."""
    model, fitted = found.model, found.fitted

    def onwards(totals: Array) -> Array:
        return np.flip(np.flip(totals, 0).cumsum(axis=0), 0)

    places, moments = int(place.max()) + 1, int(model.moment.max()) + 1
    counts = np.bincount(place * moments + model.moment, fitted, places * moments)
    later = onwards(counts.reshape(places, moments))
    share = later / np.maximum(later[0], 1e-300)
    across = onwards(model.sums(place, fitted)) - share @ model.sums(model.moment, fitted)
    plain = (later * (1 - share)).sum(axis=1)
    variance = plain - ((across @ found.covariance) * across).sum(axis=1)
    surplus = onwards(np.bincount(place, model.failures - fitted))
    is_fair = (plain >= _FEWEST_BESIDE) & (variance > 1e-3 * plain)
    chi_square = np.where(is_fair, surplus**2 / np.maximum(variance, 1e-300), 0)
    return int(chi_square.argmax()), float(chi_square.max())


def _unevenness(cells: Cells, found: Fit) -> float:
    """Each tick is set against the one before, so that a step still to be found is no burst."""
    surplus = np.bincount(cells.tick, cells.failures - found.fitted)
    return max(float((np.diff(surplus) ** 2).sum() / 2 / max(cells.failures.sum(), 1)), 1.0)
