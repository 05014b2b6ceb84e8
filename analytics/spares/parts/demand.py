"""The rate at which a part will be used over the coming lead time."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from fleetgauge.analytics.rates.level_changes import find_course
from fleetgauge.analytics.spares.history import Array

Trend = Literal["steady", "rose", "fell", "rising", "falling"]
_FEWEST_BINS = 8
_CHANCE = 0.1


@dataclass(frozen=True)
class Demand:
    per_day: float
    days: float
    """How many days at that rate would pin it down as well as the records do."""
    dispersion: float
    """The variance of the demand in a lead time, over its mean."""
    trend: Trend
    since: int
    """The day from which the present level, or the present drift, has held."""


def expected_demand(swaps: Array, exposure: Array, lead_days: float) -> Demand:
    """From daily swaps, and each day's nodes as a share of the site's last size."""
    course = find_course(swaps, exposure)
    levels, since = course.levels(swaps, exposure), course.since
    fitted = 1 + len(course.changes) + course.is_drifting
    dispersion = _dispersion(swaps, levels * exposure, exposure, lead_days, fitted)
    first, last, days = float(levels[since]), float(levels[-1]), float(exposure[since:].sum())
    if not course.is_drifting:
        trend: Trend = "steady" if not since else "rose" if last > levels[since - 1] else "fell"
        return Demand(last, days, dispersion, trend, since)
    # A rise goes on to the middle of the lead time. A fall is not counted on to.
    rise = max(last - first, 0) * lead_days / 2 / (len(swaps) - since)
    # The end of a line through Poisson counts has the variance (first + 3 last) / days.
    days *= last / (first + 3 * last)
    return Demand(last + rise, days, dispersion, "rising" if rise else "falling", since)


def _dispersion(
    swaps: Array, expected: Array, exposure: Array, lead_days: float, fitted: int
) -> float:
    """Of counts over a lead time, or over an eighth of the records where that is shorter."""
    passed = exposure.cumsum()
    count = min(max(_FEWEST_BINS, int(passed[-1] / lead_days)), int(np.count_nonzero(exposure)))
    bins = np.minimum(((passed - exposure / 2) / passed[-1] * count).astype(int), count - 1)
    squares = (np.bincount(bins, swaps - expected) ** 2).sum()
    pearson, freedom = squares / max(swaps.sum(), 1) * count, max(count - fitted, 1)
    # So few counts spread widely by chance alone.
    return float(pearson / freedom) if special.chdtrc(freedom, pearson) < _CHANCE else 1.0
