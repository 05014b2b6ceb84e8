"""Does the hazard fall or rise with age? A Weibull fit: by lifelines, where there are no dates."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd
from lifelines import WeibullFitter
from scipy import stats

from fleetgauge.analytics.survival.cells import is_dated
from fleetgauge.analytics.survival.results import AgeBand, Pattern, Weibull
from fleetgauge.analytics.survival.spells import (
    FEWEST_FAILURES,
    INSTANT_DAYS,
    Z_95,
    Array,
    NoEstimateError,
    ages,
    at_risk,
    complete,
    count_failures,
    fitting,
)
from fleetgauge.analytics.survival.trend import Trend, find_trend
from fleetgauge.analytics.survival.variance import dispersion, widened

_MOST_AGES = 20_000
_SHAPES = (0.05, 50)
_NEWTON_STEPS = 10
_UNSETTLED = "The failures cover too narrow a range of ages, or follow no Weibull curve."


def fit_weibull(spells: pd.DataFrame, *, ages_known: bool = True) -> Weibull:
    """Maximum likelihood with censoring and late entry. Raises NoEstimateError with the reason."""
    spells = complete(spells)
    is_instant = spells["exit_days"] <= INSTANT_DAYS
    dead_on_arrival, spells = count_failures(spells[is_instant]), spells[~is_instant]
    failed = spells[spells["failed"]]
    if (failures := count_failures(failed)) < FEWEST_FAILURES:
        raise NoEstimateError(
            f"Too few failures for a Weibull fit: {failures}"
            f"{' after age zero' if dead_on_arrival else ''}, and it needs {FEWEST_FAILURES}."
        )
    if failed["exit_days"].nunique() < 3:
        raise NoEstimateError(_UNSETTLED)
    trend = find_trend(spells) if is_dated(spells) else None
    curve, covariance, spread = _with_shape(spells, trend) if trend else _by_lifelines(spells)
    level, shape, reference = curve.level, curve.shape, curve.reference_days
    log_scale = (np.log(shape) - level) / shape
    slopes = np.array([-1 / shape, 1 / shape - log_scale])
    scale_error = np.sqrt(slopes @ covariance @ slopes)
    sides = Z_95 * np.array([0, -1, 1])
    shapes = shape * np.exp(sides * np.sqrt(covariance[1, 1]))
    if trend:
        shapes = np.maximum(shape + sides * trend.error, _SHAPES[0])
    scales = reference * np.exp(np.clip(log_scale + sides * scale_error, -600, 600))
    bands = _bands(spells, curve, trend)
    cause = trend.cause if trend else None
    (a, b), (c, d) = covariance.tolist()
    return Weibull(
        shape=shape,
        shape_low=float(shapes[1]),
        shape_high=float(shapes[2]),
        scale_days=float(scales[0]),
        scale_low_days=float(scales[1]),
        scale_high_days=float(scales[2]),
        pattern=_pattern(shapes[1], shapes[2], ages_known and cause != "unknown"),
        failures=failures,
        dead_on_arrival=dead_on_arrival,
        youngest_days=float(spells["entry_days"].min()),
        oldest_days=float(spells["exit_days"].max()),
        reference_days=reference,
        covariance=((a, b), (c, d)),
        bands=bands,
        fits_well=_fits_well(bands, spread),
        trend_follows="unknown" if cause == "age" and not ages_known else cause,
        is_steady=bool(trend and trend.is_steady),
        changes=trend.changes if trend else [],
    )


def _with_shape(spells: pd.DataFrame, trend: Trend) -> tuple["_Curve", Array, float]:
    """The curve of this shape that has as many failures as were seen, and their spread."""
    shape, weight = trend.shape, spells["weight"].to_numpy()
    if not (_SHAPES[0] < shape < _SHAPES[1] and trend.error < shape):
        raise NoEstimateError(_UNSETTLED)
    entry, exit_ = ages(spells)
    curve = _Curve(0, shape, float(exit_.max()))
    total, slope = (curve.totals(exit_) - curve.totals(entry)) @ weight
    # At this age, the errors of the level and of the shape are independent.
    curve = _Curve(0, shape, float(curve.reference_days * np.exp(slope / total / shape)))
    expected, failures = (
        (curve.totals(exit_) - curve.totals(entry))[0] * weight,
        count_failures(spells),
    )
    spread = dispersion(spells, expected * failures / expected.sum())
    covariance = np.diag([spread / failures, (trend.error / shape) ** 2])
    return replace(curve, level=float(np.log(failures / expected.sum()))), covariance, spread


def _by_lifelines(spells: pd.DataFrame) -> tuple["_Curve", Array, float]:
    failed, failures = spells[spells["failed"]], count_failures(spells)
    reference = float(np.exp(np.average(np.log(failed["exit_days"]), weights=failed["weight"])))
    rows = _condensed(spells)
    entry, exit_ = (age / reference for age in ages(rows))
    is_failure, weight = rows["failed"].to_numpy(), rows["weight"].to_numpy()
    with fitting(_UNSETTLED):
        fitter = WeibullFitter().fit(
            exit_,
            is_failure,
            entry=entry,
            weights=weight,
            timeline=[1.0],
            initial_point=np.array([weight @ (exit_ - entry) / failures, 1.0]),
        )
        shape = float(fitter.rho_)
        curve = _Curve(float(np.log(shape) - shape * np.log(fitter.lambda_)), shape, reference)
        # With few failures the scale lies far past the data, and a search for it stops short.
        # The level and the log shape are well conditioned, so Newton's steps in them finish it.
        for _ in range(_NEWTON_STEPS):
            covariance = np.linalg.inv(curve.information(*ages(rows), is_failure) @ weight)
            step = covariance @ curve.scores(*ages(rows), is_failure) @ weight
            level, shape = float(curve.level + step[0]), float(curve.shape * np.exp(step[1]))
            curve = _Curve(level, shape, reference)
    if not (_SHAPES[0] < shape < _SHAPES[1] and 0 < covariance[1, 1] < 1):
        raise NoEstimateError(_UNSETTLED)
    scores = curve.scores(*ages(spells), spells["failed"].to_numpy())
    covariance, growth = widened(covariance, spells, scores)
    return curve, covariance, float(growth[0])


@dataclass(frozen=True)
class _Curve:
    """A Weibull curve, by its shape and its log hazard (`level`) at the reference age."""

    level: float
    shape: float
    reference_days: float

    def log_power(self, age_days: Array) -> Array:
        power: Array = self.shape * np.log(np.maximum(age_days, 1e-300) / self.reference_days)
        return power

    def totals(self, age_days: Array) -> Array:
        """The derivatives of the cumulative hazard by level (which is itself) and log shape."""
        power = self.log_power(age_days)
        total = np.exp(self.level + power) / self.shape
        return np.stack([total, total * (power - 1)])

    def scores(self, entry: Array, exit_: Array, failed: Array) -> Array:
        """The derivatives of each spell's log likelihood."""
        seen = failed * np.stack([np.ones_like(exit_), self.log_power(exit_)])
        scores: Array = seen - self.totals(exit_) + self.totals(entry)
        return scores

    def information(self, entry: Array, exit_: Array, failed: Array) -> Array:
        """Minus the second derivatives of each spell's log likelihood, as 2 by 2 by spells."""

        def curvature(age_days: Array) -> Array:
            power, (total, slope) = self.log_power(age_days), self.totals(age_days)
            return np.array([[total, slope], [slope, slope * (power - 1) + total * power]])

        information = curvature(exit_) - curvature(entry)
        information[1, 1] -= failed * self.log_power(exit_)
        return information


def _condensed(spells: pd.DataFrame) -> pd.DataFrame:
    """Weighted rows with the same likelihood, from each distinct age to the next.

    Past _MOST_AGES, ages move to the nearest of a grid that has the commonest of them in it.
    """
    entry, exit_ = ages(spells)
    grid, counts = np.unique(np.concatenate([entry, exit_]), return_counts=True)
    if len(grid) > _MOST_AGES:
        even = grid[:: len(grid) * 2 // _MOST_AGES]
        spread = np.geomspace(grid[1], grid[-1], _MOST_AGES // 4)
        grid = np.unique([*even, *spread, *grid[np.argsort(counts)[-_MOST_AGES // 4 :]]])
    middles = (grid[1:] + grid[:-1]) / 2
    last = np.maximum(np.searchsorted(middles, exit_), 1)
    first = np.searchsorted(middles, entry)
    first = np.where(spells["failed"], np.minimum(first, last - 1), np.minimum(first, last))
    present = at_risk(spells.assign(entry_days=first, exit_days=last), np.arange(1, len(grid)))
    failures = np.bincount(last, spells["weight"] * spells["failed"], len(grid))[1:]
    steps = pd.DataFrame({"entry_days": grid[:-1], "exit_days": grid[1:]})
    rows = pd.concat(
        [
            steps.assign(failed=True, weight=failures),
            steps.assign(failed=False, weight=present - failures),
        ]
    )
    return rows[rows["weight"] > 0]


def _pattern(low: float, high: float, ages_known: bool) -> Pattern:
    if high < 1:
        return "infant_mortality" if ages_known else "falling"
    if low > 1:
        return "wear_out" if ages_known else "rising"
    return "undecided"


def _bands(spells: pd.DataFrame, curve: _Curve, trend: Trend | None) -> list[AgeBand]:
    """Up to ten bands of age, with about as many failures in each. The fit allows for its dates."""
    entry, exit_ = ages(spells)
    failed, weight = spells["failed"].to_numpy(), spells["weight"].to_numpy()
    shares = np.linspace(0, 1, min(10, max(2, count_failures(spells) // 20)) + 1)[1:-1]
    cuts = np.quantile(exit_[failed], shares, weights=weight[failed], method="inverted_cdf")
    bands = []
    for low, high in pairwise(np.unique([entry.min(), *cuts, exit_.max()]).tolist()):
        first, last = np.clip(entry, low, high), np.clip(exit_, low, high)
        seen = int(weight[failed & (exit_ > low) & (exit_ <= high)].sum())
        fitted = float((curve.totals(last)[0] - curve.totals(first)[0]) @ weight)
        fitted *= trend.calendar_factor(low, high) if trend else 1
        bands.append(AgeBand(low, high, float((last - first) @ weight), seen, fitted))
    scale = count_failures(spells) / sum(band.fitted_failures for band in bands)
    return [replace(band, fitted_failures=band.fitted_failures * scale) for band in bands]


def _fits_well(bands: list[AgeBand], spread: float) -> bool:
    """False where the bands differ from the fit beyond chance, and one of them by a quarter."""
    seen, fitted = np.array([(band.failures, band.fitted_failures) for band in bands]).T
    fitted = np.maximum(fitted, 1e-9)
    pearson = ((seen - fitted) ** 2 / fitted).sum() / spread
    is_chance = len(bands) < 3 or stats.chi2.sf(pearson, len(bands) - 2) > 0.01
    return bool(is_chance or np.abs(seen / fitted - 1).max() < 0.25)
