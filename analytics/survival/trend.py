"""Does the rate follow age or the date? A power law in age, fitted three ways to dated spells."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
import pandas as pd
from scipy import stats

from fleetgauge.analytics.survival.cells import Cells, by_date, numbered
from fleetgauge.analytics.survival.readings import EARLY_LIFE_DAYS, mean_log_age
from fleetgauge.analytics.survival.regression import Fit, Model, fit, plain_model
from fleetgauge.analytics.survival.results import Cause, Change
from fleetgauge.analytics.survival.spells import (
    FEWEST_FAILURES,
    Z_95,
    Array,
    NoEstimateError,
    as_installed,
    count_failures,
    unit_days,
)
from fleetgauge.analytics.survival.steps import Stepped, with_steps
from fleetgauge.analytics.survival.variance import spread_of_ticks, spread_over_units

_SURE = 2.81
"""In standard errors: 1 chance in 200."""
_BETTER = 4.0
_BATCH_DAYS = 14
_MOST_BATCHES = 20
_POWERS = (-0.95, 49)


@dataclass(frozen=True, eq=False)
class Slope:
    """The effect of a term in age. Of a power law, it is the Weibull shape less 1."""

    effect: float
    error: float
    fit: Fit

    def widened(self, spread: float) -> "Slope":
        return replace(self, error=self.error * float(np.sqrt(spread)))

    def is_clear(self, z: float = Z_95) -> bool:
        return abs(self.effect) > z * self.error

    def is_echoed_by(self, other: "Slope") -> bool:
        return self.is_clear() and other.is_clear() and self.effect * other.effect > 0

    def is_near(self, other: "Slope") -> bool:
        """Within chance, or a quarter, as no curve is quite the true one."""
        slack = max(abs(self.effect), abs(other.effect)) / 4
        gap = abs(self.effect - other.effect)
        return bool(gap <= max(Z_95 * np.hypot(self.error, other.error), slack))

    def agrees(self, other: "Slope") -> bool:
        """By Hausman's test, as the more precise of the two uses all that the other does."""
        errors = sorted((self.error, other.error))
        gap = max(np.sqrt(errors[1] ** 2 - errors[0] ** 2), errors[1] / 2)
        return bool(abs(self.effect - other.effect) <= Z_95 * gap)


@dataclass(frozen=True)
class Trend:
    shape: float
    error: float
    cause: Cause | None
    """What a smooth change of rate follows. None where there is no such change."""
    is_steady: bool
    changes: list[Change]
    ages: Array
    fitted: Array
    by_age_alone: Array
    """For some ages, the failures that the fit has with and without its dates and batches."""

    def calendar_factor(self, from_days: float, to_days: float) -> float:
        """What the dates and batches that were watched at these ages did to their rate."""
        if not (within := (self.ages > from_days) & (self.ages <= to_days)).any():
            return 1.0
        shares = [each[within].sum() / each.sum() for each in (self.fitted, self.by_age_alone)]
        return float(shares[0] / max(shares[1], 1e-300))


def find_trend(spells: pd.DataFrame) -> Trend:
    """Ageing must show by the age of each place too, as replacements sit where failures happen."""
    spells = _without_repeats(spells)
    if count_failures(spells) < FEWEST_FAILURES:
        raise NoEstimateError(
            f"Too few failures for a Weibull fit: {count_failures(spells)} that were no repeats, "
            f"and it needs {FEWEST_FAILURES}."
        )
    by_place = as_installed(spells)
    trend = _trend(by_place)
    if trend.cause != "age" or by_place["born_day"].equals(spells["born_day"]):
        return trend
    own = _trend(spells)
    return own if own.cause == "age" and (own.shape > 1) == (trend.shape > 1) else trend


def _without_repeats(spells: pd.DataFrame) -> pd.DataFrame:
    """A new fleet has had no fault to repeat yet, so repeats would pass for wear."""
    if "repeats_until_days" not in spells:
        return spells
    entry = np.fmax(spells["entry_days"], spells["repeats_until_days"])
    kept: pd.DataFrame = spells.assign(entry_days=entry)[entry < spells["exit_days"]]
    # Where failures come so often that most time follows one, they are the rate and no repeats.
    return kept if unit_days(kept) > unit_days(spells) / 2 else spells


def _trend(spells: pd.DataFrame) -> Trend:
    """Ageing is shown only by what neither a calendar nor a bad batch could cause alone.

    | fit | allows for | is fooled by |
    |---|---|---|
    | `across` batches on the same dates | any calendar | batches that differ |
    | `along` each batch's life | batches that differ, and steps | a drift of the calendar |
    | `both`: how the gap between batches closes | all of these | nothing, but needs young units |
    """
    spells = spells.assign(is_age_known=True)
    make = numbered(spells["make"].to_numpy())
    batch = numbered(_batches(spells), make)
    cells = by_date(spells, batch, numbered(spells["cluster"].to_numpy()))
    by_batch = plain_model(
        cells.failures, cells.exposure, cells.moment, cells.group, batch.max() + 1
    )
    term, stepped = _best_curve(cells, by_batch)
    make_of_batch = np.zeros(by_batch.levels, int)
    make_of_batch[batch] = make
    pooled = _pooled(cells, by_batch, make_of_batch[cells.group], term)
    stepwise = replace(by_batch, moment=stepped.fit.model.moment)
    across, along, both = (_slope(cells, model, term) for model in (pooled, stepwise, by_batch))
    # Only a comparison between units is widened by the differences between them.
    as_one = replace(cells, group=np.zeros_like(cells.group))
    across = across.widened(spread_over_units(spells, as_one, across.fit.fitted, 1)[0])

    if stepped.ticks:
        # The steps were placed to fit these records, and a slope can make up for a misplaced one.
        along = along.widened((_SURE / Z_95) ** 2)

    def outlasts(steps: int) -> bool:
        moment = with_steps(cells, by_batch, at_least=steps, at_most=steps).fit.model.moment
        return along.is_echoed_by(_slope(cells, replace(by_batch, moment=moment), term))

    chosen, cause = _judged(across, along, both, outlasts)
    changes = [] if cause in ("age", "date") else _changes(cells, stepped)
    is_steady = cause == "unknown" and not changes and across.is_near(along) and outlasts(2)
    found, to_shape = chosen.fit, 1.0
    if term is not None:
        # The shape of the power law that lies nearest to that curve.
        moments = np.cov(mean_log_age(cells), term, aweights=found.fitted)
        to_shape = moments[0, 1] / moments[0, 0]
    shape, error = 1 + to_shape * chosen.effect, to_shape * chosen.error
    by_age = found.model.exposure * np.exp(
        np.minimum(found.model.terms[:, -1] * chosen.effect, 300)
    )
    return Trend(shape, error, cause, is_steady, changes, cells.age, found.fitted, by_age)


def _pooled(cells: Cells, by_batch: Model, make: Array, term: Array | None) -> Model:
    """Batches are taken to be alike, but for makes that clearly differ."""
    makes = int(make.max()) + 1
    models = [replace(by_batch, level=make * (n > 1), levels=n) for n in sorted({1, makes})]
    if makes == 1:
        return models[0]
    alike, apart = (fit(m.adding(mean_log_age(cells) if term is None else term)) for m in models)
    gain = 2 * (apart.log_likelihood - alike.log_likelihood)
    return models[int(gain > stats.chi2.isf(0.05, makes - 1))]


def _judged(
    across: Slope, along: Slope, both: Slope, outlasts: Callable[[int], bool]
) -> tuple[Slope, Cause | None]:
    """Two fits must show ageing, and one that no calendar can fool gives its size."""
    are_alike = across.agrees(both) and across.error < 0.95 * both.error
    if are_alike and across.is_echoed_by(both):
        return across, "age"
    if both.is_clear(_SURE) and (both.is_echoed_by(across) or both.is_echoed_by(along)):
        return both, "age"
    if are_alike and across.is_echoed_by(along) and across.is_near(along) and outlasts(1):
        return across, "age"
    if not along.is_clear():
        return along, None
    same_dates = across if are_alike else both
    if not same_dates.is_clear() and not same_dates.is_near(along):
        return same_dates, "date"
    return along, "unknown"


def _best_curve(cells: Cells, model: Model) -> tuple[Array | None, Stepped]:
    """A power law, as None, unless a late rise with age or a rough start fits clearly better.

    With the wrong curve, wear that sets in late reads as its opposite, and so does a rough start.
    """
    years = (cells.from_age + cells.to_age) / 2 / cells.to_age.max()
    stepped = with_steps(cells, model.adding(mean_log_age(cells)))
    options: list[tuple[Array | None, Stepped]] = [(None, stepped)]
    for term in (years, years**2):
        if (other := with_steps(cells, model.adding(term))).fit.effects[-1] > 0:
            options.append((term, other))
    if (term := _rough_start(cells, model)) is not None:
        options.append((term, with_steps(cells, model.adding(term))))
    return min(options, key=lambda o: o[1].misfit(stepped.spread) + _BETTER * (o[0] is not None))


def _rough_start(cells: Cells, model: Model) -> Array | None:
    """The early life, ending at once or fading, that batches on the same dates clearly show."""
    ends = EARLY_LIFE_DAYS[cells.age.max() > EARLY_LIFE_DAYS]
    terms = [term for end in ends for term in (1.0 * (cells.age >= end), -np.exp(-cells.age / end))]
    if model.levels == 1 or not terms:
        return None
    # A score test of each, which spares a fit of each.
    plain = fit(model)
    fitted, levels, every = plain.fitted, model.levels, model.adding(np.column_stack(terms))
    information = every.information(fitted)
    across = information[levels:, :levels]
    variance = np.diag(information)[levels:] - (across @ plain.covariance * across).sum(axis=1)
    z = every.score(fitted)[levels:] / np.sqrt(np.maximum(variance, 1e-3))
    return terms[z.argmin()] if z.min() < -_SURE else None


def _batches(spells: pd.DataFrame) -> Array:
    """The units of a cluster that were born within a fortnight, or a twentieth of all births."""
    born = spells["born_day"].to_numpy(float)
    days = max(_BATCH_DAYS, np.ptp(born) / _MOST_BATCHES)
    return numbered(spells["cluster"].to_numpy(), np.floor((born - born.min()) / days))


def _slope(cells: Cells, model: Model, term: Array | None) -> Slope:
    found = _power_law(cells, model) if term is None else fit(model.adding(term))
    pulls = found.pulls(-1)
    surplus, variance = pulls * (cells.failures - found.fitted), pulls**2 * found.fitted
    spread = spread_of_ticks(np.bincount(cells.tick, surplus), np.bincount(cells.tick, variance))
    return Slope(float(found.effects[-1]), float(np.sqrt(found.covariance[-1, -1] * spread)), found)


def _power_law(cells: Cells, model: Model) -> Fit:
    """It is steep within a cell near age 0, so each round takes its exact mean over each cell."""
    share = np.maximum(cells.from_age, 0) / cells.to_age

    def log_mean(power: float) -> Array:
        mean = (1 - share ** (power + 1)) / (power + 1) / (1 - share)
        return np.asarray(np.log(mean) + power * np.log(cells.to_age))

    power = 0.0
    for _ in range(5):
        term = (log_mean(power + 1e-4) - log_mean(power - 1e-4)) / 2e-4
        offset = log_mean(power) - power * term
        found = fit(replace(model, exposure=cells.exposure * np.exp(offset)).adding(term))
        power, before = float(np.clip(found.effects[-1], *_POWERS)), power
        if abs(power - before) < 0.05 or found.covariance[-1, -1] > 25:
            break
    return found


def _changes(cells: Cells, stepped: Stepped) -> list[Change]:
    """Each step's size: the rate after it over the rate before, within clusters."""
    assert cells.edges is not None
    found, changes = stepped.fit, []
    model, stretch = found.model, np.searchsorted(stepped.ticks, cells.tick, side="right")
    risk = model.exposure * np.exp(
        found.effects[model.level] + model.terms @ found.effects[model.levels :]
    )
    for number, tick in enumerate(stepped.ticks):
        near = (stretch == number) | (stretch == number + 1)
        sides = plain_model(
            cells.failures[near], risk[near], cells.stratum[near], stretch[near] - number, 2
        )
        before, after = fit(sides).effects
        day = date(1970, 1, 1) + timedelta(days=float(cells.edges[tick]))
        changes.append(Change(day, float(np.exp(after - before))))
    return changes
