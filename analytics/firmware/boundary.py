"""Limits for daily looks at a rollout of a planned length: Lan and DeMets' spending of error.

Each look may use the part of the 5% that is due by its day. Most is kept for the last days, when
there is most to see, and a tenth for all the days after the planned end.
"""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from fleetgauge.analytics.firmware.sequence import Floats

PLANNED_DAYS = 90
# The chance that a release with no effect is ever called worse, and ever called better. Missing
# harm costs more than missing a gain.
WORSE_ALPHA, BETTER_ALPHA = 0.035, 0.015
_KEPT_FOR_LATER = 0.1
_STEP, _FARTHEST = 0.025, 7
_GRID = np.arange(-_FARTHEST, _FARTHEST + _STEP / 2, _STEP)


def due(days: ArrayLike, planned_days: int) -> Floats:
    """The share of the error that may be spent by each day."""
    done = np.asarray(days) / planned_days
    later = 1 - _KEPT_FOR_LATER / np.maximum(done, 1)
    return np.asarray(np.where(done <= 1, (1 - _KEPT_FOR_LATER) * done**2, later))


def critical_z(information: Floats, spent: Floats) -> Floats:
    """The z at each look that a true ratio first passes with the chance that `spent` adds.

    The distribution of z, less what has passed already, is carried from look to look on a grid.
    """
    found = np.full(len(information), float(_FARTHEST))
    mass, known, used = np.exp(-(_GRID**2) / 2) * _STEP / np.sqrt(2 * np.pi), 0.0, 0.0
    for look, (now, allowed) in enumerate(zip(information.tolist(), spent.tolist(), strict=True)):
        if now <= 0 or (allowed <= used and now <= known):
            found[look] = found[look - 1] if look else _FARTHEST
            continue
        if 0 < known < now:
            mass = _diffused(mass, np.sqrt(known / now))
        above = mass[::-1].cumsum()
        found[look] = np.interp(allowed - used, above, _GRID[::-1] - _STEP / 2)
        mass = np.minimum(np.maximum(above[::-1] - (allowed - used), 0), mass)
        known, used = max(now, known), allowed
    return found


@cache
def even_critical_z(days: int, planned_days: int, alpha: float) -> Floats:
    """The same for each of so many days, where every day brings as many incidents."""
    looks = np.arange(1.0, days + 1)
    return critical_z(looks, alpha * due(looks, planned_days))


def _diffused(mass: Floats, kept: float) -> Floats:
    """The distribution of kept * z + sqrt(1 - kept²) * a standard normal."""
    position = _GRID * (kept / _STEP) + len(_GRID) // 2
    below = position.astype(np.int64)
    upper = mass * (position - below)
    size = len(_GRID) + 1
    shrunk = (np.bincount(below, mass - upper, size) + np.bincount(below + 1, upper, size))[:-1]
    spread = np.sqrt(1 - kept**2) / _STEP
    reach = min(int(6 * spread) + 1, len(_GRID) // 2)
    kernel = np.exp(-((np.arange(-reach, reach + 1) / spread) ** 2) / 2)
    return np.asarray(np.convolve(shrunk, kernel / kernel.sum(), "same"))
