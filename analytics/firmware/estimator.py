"""The Mantel-Haenszel rate ratio over days and strata, as it stood at the end of each day."""

from dataclasses import dataclass

import numpy as np

from fleetgauge.analytics.firmware.boundary import (
    BETTER_ALPHA,
    PLANNED_DAYS,
    WORSE_ALPHA,
    critical_z,
    due,
)
from fleetgauge.analytics.firmware.sequence import Evidence, Floats
from fleetgauge.analytics.firmware.timeline import Flags, Integers

# With fewer, the spread between days or between units can't be measured.
FEWEST_DAYS = 3
FEWEST_UNITS = 5


@dataclass(frozen=True)
class Exposure:
    """Parallel arrays. Codes count from 0, and rows may repeat them."""

    day: Integers
    stratum: Integers
    unit: Integers
    """What may fail again and again together: a rack, a switch or a node."""
    is_candidate: Flags
    gpu_hours: Floats


@dataclass(frozen=True)
class Looks:
    """Running totals of the strata that had both versions. One entry per day."""

    evidence: Evidence
    dispersion: Floats
    """The variance as a multiple of that of independent events."""
    is_judged: Flags
    baseline_events: Floats
    candidate_events: Floats
    baseline_gpu_hours: Floats
    candidate_gpu_hours: Floats
    days: Integers
    information: Floats

    def limits(self, planned_days: int = PLANNED_DAYS) -> tuple[Floats, Floats]:
        """95% limits for all the looks at a rollout of that length, and any after it."""
        spent = due(self.days, planned_days)
        z = (critical_z(self.information, alpha * spent) for alpha in (WORSE_ALPHA, BETTER_ALPHA))
        return self._if_judged(*self.evidence.limits_at(*z))

    def open_ended_limits(self, alpha: float) -> tuple[Floats, Floats]:
        return self._if_judged(*self.evidence.limits(alpha))

    def _if_judged(self, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        return np.where(self.is_judged, low, 0.0), np.where(self.is_judged, high, np.inf)


class Estimator:
    """Prepared once for an exposure, then asked about any kind of event on its rows."""

    def __init__(self, exposure: Exposure) -> None:
        self._days = int(exposure.day.max(initial=0)) + 1
        self._shape = (2, self._days, int(exposure.stratum.max(initial=0)) + 1)
        self._unit_shape = (2, self._days, int(exposure.unit.max(initial=0)) + 1)
        version_day = exposure.is_candidate * self._days + exposure.day
        self._cell = version_day * self._shape[2] + exposure.stratum
        self._unit_day = version_day * self._unit_shape[2] + exposure.unit

        hours = _totals(self._cell, exposure.gpu_hours, self._shape)
        self._has_both: Flags = (hours[0] > 0) & (hours[1] > 0)
        self._hours = hours * self._has_both
        self._shares = _divide(self._hours, self._hours.sum(axis=0))
        self._row_hours = exposure.gpu_hours * (self._hours.ravel() > 0)[self._cell]
        # Each version's events are weighted by the other's share of the exposure.
        self._row_weight = self._shares[::-1].ravel()[self._cell]
        is_present = _totals(self._unit_day, self._row_hours, self._unit_shape) > 0
        self._units = np.logical_or.accumulate(is_present, axis=1).sum(axis=2).min(axis=0)

    def looks(self, events: Floats, blur: Floats | None = None) -> Looks:
        """The running totals.

        `blur` is the part of the events that can't be tied to one side. It is subtracted from both
        sides and from the variance, as it would pull the ratio towards 1.
        """
        counts = _totals(self._cell, events, self._shape) * self._has_both
        daily = (counts * self._shares[::-1]).sum(axis=2)
        cell_variance = counts.sum(axis=0) * self._shares.prod(axis=0)
        variance = cell_variance.sum(axis=1).cumsum()
        hours = self._hours.sum(axis=2).cumsum(axis=1)
        share = np.where(
            variance > 0,
            _divide((cell_variance * self._shares[1]).sum(axis=1).cumsum(), variance),
            np.where(hours[1] > 0, _divide(hours[1], hours.sum(axis=0)), 0.5),
        )
        if blur is not None:
            blurred = (_totals(self._cell, blur, self._shape) * self._has_both).sum(axis=(0, 2))
            daily, variance = daily - blurred, variance - blurred.cumsum()
            variance *= variance > 1e-9
        weighted = np.maximum(daily.cumsum(axis=1), 0)
        # Scaled so that the log ratio has the variance of Greenland and Robins.
        scale = _divide(weighted[1] * share + weighted[0] * (1 - share), variance)
        poisson = Evidence(weighted[1] / (1 - share), weighted[0] / share, share).times(scale)
        padded = Evidence(poisson.candidate + 0.5, poisson.baseline + 0.5, share)

        days = self._has_both.any(axis=1).cumsum()
        dispersion = self._dispersion(events, counts, daily, variance, padded.ratio, days)
        seen = counts.sum(axis=2).cumsum(axis=1)
        is_judged = (days >= FEWEST_DAYS) & (self._units >= FEWEST_UNITS)
        evidence = poisson.times(1 / dispersion)
        return Looks(
            evidence, dispersion, is_judged, seen[0], seen[1], hours[0], hours[1], days, variance
        )

    def _dispersion(
        self,
        events: Floats,
        counts: Floats,
        daily: Floats,
        variance: Floats,
        ratio: Floats,
        days: Integers,
    ) -> Floats:
        """A sandwich variance, clustered both by unit and by day, over the Poisson variance."""
        from scipy.special import stdtrit

        expected = self._row_hours * _divide(counts, self._hours).ravel()[self._cell]
        excess = np.where(self._row_weight > 0, events - expected, 0)
        scores = _totals(self._unit_day, excess * self._row_weight, self._unit_shape)
        by_unit = _spread(_products(scores.cumsum(axis=1)), ratio)
        by_unit_day = _spread(_products(scores).cumsum(axis=1), ratio)
        by_day = _spread(_products(daily[..., None]).cumsum(axis=1), ratio)
        # A few days measure their own spread badly, so it is widened as a t interval would be.
        freedom = np.maximum(days - 1, 1)
        widening = (1 + 1 / freedom) * (stdtrit(freedom, 0.975) / 1.96) ** 2
        across_units = np.maximum(by_day * widening - by_unit_day, 0)

        # A small canary says little about its own spread, so the fleet's is the floor.
        unit_excess = _totals(self._unit_day, excess, self._unit_shape).cumsum(axis=1)
        pooled = _divide((unit_excess**2).sum(axis=(0, 2)), counts.sum(axis=(0, 2)).cumsum())
        poisson = ratio * variance
        within_units = np.maximum(np.maximum(_divide(by_unit, poisson), pooled), 1)
        return np.asarray(within_units + _divide(across_units, poisson))


def _totals(index: Integers, amounts: Floats, shape: tuple[int, int, int]) -> Floats:
    return np.bincount(index, amounts, int(np.prod(shape))).astype(float, copy=False).reshape(shape)


def _divide(top: Floats, bottom: Floats) -> Floats:
    """0 where there is nothing to divide by."""
    return np.asarray(top / np.where(bottom > 0, bottom, np.inf))


def _products(scores: Floats) -> Floats:
    """Per day, the sums of baseline², baseline * candidate and candidate²."""
    pairs = ((0, 0), (0, 1), (1, 1))
    return np.array([np.einsum("du,du->d", scores[a], scores[b]) for a, b in pairs])


def _spread(products: Floats, ratio: Floats) -> Floats:
    """The sum of (candidate - ratio * baseline)², expanded so that each look has its own ratio."""
    return np.asarray(products[2] - 2 * ratio * products[1] + ratio**2 * products[0])
