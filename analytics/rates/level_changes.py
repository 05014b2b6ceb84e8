"""Tells a lasting change of level from a burst, in daily counts."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

Array = NDArray[Any]

LONGEST_BURST_DAYS = 90
SHORTEST_RISE_DAYS = 7
SHORTEST_FALL_DAYS = 28
"""A fall must last longer than a rise to be believed, as too few spares cost more than too many."""
SETTLED_DAYS = 60
"""A younger rise may yet prove to be a burst."""
SMALLEST_CHANGE = 1.15
_LEAD_IN_DAYS = 21
_SHORTEST_DRIFT_DAYS, _FEWEST_FOR_DRIFT = 120, 30
# Every day is tried as the date of a change, so these are far below the chance of a false one.
_CHANCE_OF_RISE, _CHANCE_OF_FALL, _CHANCE_OF_DRIFT = 4e-4, 2e-4, 3e-3
_DRIFTS = np.geomspace(1 / 20, 20, 241)


@dataclass(frozen=True)
class Course:
    """The shape of a level through a history. Days are counted from its start."""

    changes: tuple[int, ...] = ()
    """The days on which it moved to a level that lasted."""
    is_drifting: bool = False
    """Whether it has moved steadily since the last of them."""
    burst_from: int | None = None
    """The start of a rise that is under way, and too young or too like others to count on."""
    dispersion: float = 1.0
    """The variance of counts about the level, over weeks, as a multiple of Poisson's."""

    @property
    def since(self) -> int:
        return self.changes[-1] if self.changes else 0

    @property
    def has_changed(self) -> bool:
        return bool(self.changes) or self.is_drifting

    def levels(self, counts: Array, exposure: Array) -> Array:
        """By day, the counts per unit of exposure that this shape fits best."""
        levels = np.empty(len(counts))
        for start, end in pairwise([0, *self.changes, len(counts)]):
            levels[start:end] = _rate(counts[start:end], exposure[start:end])
        if self.is_drifting:
            levels[self.since :] = _drift(counts[self.since :], exposure[self.since :])
        return levels


def find_course(
    counts: Array, exposure: Array, *, worse: int = 1, shortest_rise: int = SHORTEST_RISE_DAYS
) -> Course:
    """`worse` is -1 where a lower level is the bad one, as with repairs that finish.

    The days are first cut wherever the level seems to move. Bad stretches that ended are bursts.
    The other cuts are then dropped, the weakest first, until each one left stands out from what
    the fleet does anyway, its bursts included.
    """
    if len(counts) < SHORTEST_FALL_DAYS or not counts.sum():
        return Course()
    series = _Series(counts.astype(float), exposure, worse, shortest_rise)
    cuts = _partition(series.counts, exposure)
    last = cuts[-1] if cuts else 0
    is_raised = bool(cuts) and series.badness(last, len(counts)) > series.badness(0, last)
    while series.drop_burst(cuts) or series.drop_weakest(cuts):
        pass
    course = series.with_drift(Course(tuple(cuts)))
    is_young = len(counts) - last < max(SHORTEST_FALL_DAYS, series.burst_days)
    is_under_way = is_raised and is_young and last > course.since
    return replace(
        course, burst_from=last if is_under_way else None, dispersion=series.noise(course)[0]
    )


def deviance(counts: Array, expected: Array) -> Array:
    """Poisson's, along the last axis."""
    total: Array = 2 * special.kl_div(counts, expected.clip(1e-12)).sum(axis=-1)
    return total


def chance_of(gain: float, dispersion: float, freedom: float) -> float:
    """The p-value of an F test that one more parameter lowers the deviance this much."""
    return float(special.fdtrc(1, freedom, max(gain, 0) / dispersion))


def weekly_noise(counts: Array, expected: Array, fitted: int) -> tuple[float, float]:
    """The dispersion over long stretches, and its degrees of freedom.

    It is Pearson's for weeks, raised for how much each week's excess carries into the next.
    """
    weeks = np.arange(len(counts))[::-1] // 7
    seen, mean = np.bincount(weeks, counts), np.bincount(weeks, expected)
    residuals = (seen - mean)[mean > 0] / np.sqrt(mean[mean > 0])
    freedom, squares = max(len(residuals) - fitted, 1), residuals @ residuals
    carried = np.clip(residuals[1:] @ residuals[:-1] / squares, 0, 0.6) if squares else 0
    return max(1.0, float(squares / freedom * (1 + carried) / (1 - carried))), freedom


class _Series:
    def __init__(self, counts: Array, exposure: Array, worse: int, shortest_rise: int) -> None:
        self.counts, self._exposure, self._days = counts, exposure, len(counts)
        self._worse, self._shortest_rise = worse, shortest_rise
        self._is_calm, self._longest_burst = np.ones(self._days, bool), 0
        self._worst_burst = -np.inf

    @property
    def burst_days(self) -> int:
        """For how long a rise may be another of the bursts that came before."""
        return min(2 * self._longest_burst, SETTLED_DAYS)

    def badness(self, start: int, end: int) -> float:
        """The level outside bursts, signed so that higher is worse."""
        return self._worse * _rate(*(values[start:end] for values in self._calm()))

    def noise(self, course: Course, *, with_bursts: bool = True) -> tuple[float, float]:
        counts, exposure = (self.counts, self._exposure) if with_bursts else self._calm()
        expected = course.levels(counts, exposure) * exposure
        return weekly_noise(counts, expected, 1 + len(course.changes) + course.is_drifting)

    def drop_burst(self, cuts: list[int]) -> bool:
        """Joins a short stretch that is worse than both its neighbours to the worse of them."""
        edges = [0, *cuts, self._days]
        levels = [self.badness(*span) for span in pairwise(edges)]
        for n, (start, end) in enumerate(pairwise(cuts)):
            before, own, after = levels[n : n + 3]
            is_short = start >= _LEAD_IN_DAYS and end - start <= LONGEST_BURST_DAYS
            if is_short and own > max(before, after) and _differ(own, max(before, after), 2):
                self._is_calm[start:end] = False
                self._longest_burst = max(self._longest_burst, end - start)
                self._worst_burst = max(self._worst_burst, own)
                cuts.remove(start if before > after else end)
                return True
        return False

    def drop_weakest(self, cuts: list[int]) -> bool:
        if not cuts:
            return False
        edges, course = [0, *cuts, self._days], Course(tuple(cuts))
        noises = {each: self.noise(course, with_bursts=each) for each in (True, False)}
        doubts = [self._doubt(edges[n : n + 3], noises) for n in range(len(cuts))]
        if max(doubts) <= 1:
            return False
        del cuts[int(np.argmax(doubts))]
        return True

    def with_drift(self, steps: Course) -> Course:
        """A steady drift in place of the last steps, where that fits about as well."""
        for kept in range(len(steps.changes) + 1):
            flat = Course(steps.changes[:kept])
            drift = replace(flat, is_drifting=True)
            since = self.counts[drift.since :]
            if len(since) < _SHORTEST_DRIFT_DAYS or since.sum() < _FEWEST_FOR_DRIFT:
                break
            dispersion, freedom = self.noise(drift)
            first, last = drift.levels(*self._calm())[[drift.since, -1]]
            allowance = 6 * (len(steps.changes) - kept) * self.noise(steps)[0]
            if (
                _differ(first, last)
                and chance_of(self._gain(flat, drift), dispersion, freedom) < _CHANCE_OF_DRIFT
                and self._gain(steps, drift) > -allowance
            ):
                return drift
        return steps

    def _doubt(self, edges: list[int], noises: dict[bool, tuple[float, float]]) -> float:
        """Over 1 where the middle one of three edges is not to be believed."""
        start, cut, end = edges
        before, after = self.badness(start, cut), self.badness(cut, end)
        shortest, chance, bad_days = (
            (self._shortest_rise, _CHANCE_OF_RISE, end - cut)
            if after > before
            else (SHORTEST_FALL_DAYS, _CHANCE_OF_FALL, cut - start)
        )
        if end - cut < shortest or not _differ(before, after):
            return np.inf
        is_unlike_bursts = after > self._worst_burst and _differ(after, self._worst_burst, 3)
        if after > before and self._days - cut < self.burst_days and not is_unlike_bursts:
            return np.inf
        # A bad stretch that far outlasted every burst is not one of them, however large they were.
        with_bursts = bad_days <= 2 * self._longest_burst
        gain = self._gain(Course(), Course((cut - start,)), slice(start, end), with_bursts)
        return chance_of(gain, *noises[with_bursts]) / chance

    def _gain(
        self, plain: Course, other: Course, days: slice = slice(None), with_bursts: bool = True
    ) -> float:
        """The fall in deviance outside the bursts or, if that is less, with them."""
        gains = []
        for both in [self._calm(), *[(self.counts, self._exposure)] * with_bursts]:
            counts, exposure = (values[days] for values in both)
            fits = np.array([course.levels(counts, exposure) for course in (plain, other)])
            gains.append(float(-np.diff(deviance(counts, fits * exposure))[0]))
        return min(gains)

    def _calm(self) -> tuple[Array, Array]:
        return self.counts * self._is_calm, self._exposure * self._is_calm


def _partition(counts: Array, exposure: Array) -> list[int]:
    """The cuts that give the least deviance, at a price for each: optimal partitioning."""
    # Neighbouring days share their level, so their differences show the noise alone.
    pair_counts, pair_exposure = counts[1:] + counts[:-1], exposure[1:] + exposure[:-1]
    share = exposure[1:] / pair_exposure.clip(1e-12)
    variance = pair_counts @ (share * (1 - share))
    dispersion = ((counts[1:] - share * pair_counts) ** 2).sum() / max(variance, 1e-12)
    price = 2 * np.log(len(counts)) * max(dispersion, 1)
    seen, exposed = (np.append(0, values.cumsum()) for values in (counts, exposure))
    best, previous = np.zeros(len(seen)), np.zeros(len(seen), int)
    for end in range(1, len(seen)):
        count = seen[end] - seen[:end]
        rate = count / (exposed[end] - exposed[:end]).clip(1e-12)
        costs = best[:end] - 2 * special.xlogy(count, rate)
        previous[end] = costs.argmin()
        best[end] = costs[previous[end]] + price
    cuts = [len(counts)]
    while cut := int(previous[cuts[0]]):
        cuts.insert(0, cut)
    return cuts[:-1]


def _differ(first: float, second: float, times: int = 1) -> bool:
    low, high = sorted([abs(first), abs(second)])
    return high > SMALLEST_CHANGE**times * low


def _rate(counts: Array, exposure: Array) -> float:
    return float(counts.sum() / max(exposure.sum(), 1e-12))


def _drift(counts: Array, exposure: Array) -> Array:
    """The straight or exponential line that fits best."""
    passed, ratios = np.linspace(0, 1, len(counts)), _DRIFTS[:, None]
    shapes = np.concatenate([1 + (ratios - 1) * passed, ratios**passed])
    scales = counts.sum() / (shapes @ exposure).clip(1e-12)
    best = (np.log(shapes) @ counts + special.xlogy(counts.sum(), scales)).argmax()
    levels: Array = shapes[best] * scales[best]
    return levels
