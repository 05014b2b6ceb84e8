"""Limits on a rate ratio, and those that hold at every look for ever: Robbins' normal mixture."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

ALPHA = 0.05
# The mixture of log ratios: mostly small changes, and some gross ones that a small fleet can see.
# It decides where the limits are tightest, never their level.
_MIXTURE_SDS, _MIXTURE_WEIGHTS = np.array([0.2, 1.2]), np.array([0.7, 0.3])
# The mixture of slopes, as a multiple of the noise.
_SLOPE_SD = 3
_NEWTON_STEPS = 8
# A limit beyond this says nothing, and is given as none.
_WIDEST_RATIO = 1000
_FARTHEST_LOG_RATIO = 25.0
_HALVINGS = 36


def critical_deviance(information: ArrayLike, alpha: float = ALPHA) -> Floats:
    """The z² at which the mixture's likelihood ratio reaches 1/alpha. One look would use 3.84."""
    spread = np.maximum(information, 1e-12)[..., None] * _MIXTURE_SDS**2
    slopes, heights = spread / (1 + spread) / 2, _MIXTURE_WEIGHTS / np.sqrt(1 + spread)
    # Newton's method starts above the root, and converges since the log of the sum is convex.
    deviance = (-np.log(alpha * heights) / slopes).min(axis=-1)
    for _ in range(_NEWTON_STEPS):
        parts = heights * np.exp(slopes * deviance[..., None])
        total = parts.sum(axis=-1)
        deviance = deviance - np.log(alpha * total) * total / (slopes * parts).sum(axis=-1)
    return np.asarray(deviance)


def critical_t(information: float, freedom: int, alpha: float = ALPHA) -> float:
    """The same for a least-squares slope of unknown noise, whose variance is noise² / information.

    It is where the Bayes factor of a normal mixture reaches 1/alpha, and infinite if none can.
    """
    shrunk = 1 / (1 + information * _SLOPE_SD**2)
    root = (alpha**2 * shrunk) ** (1 / (freedom + 1))
    return float(np.sqrt(freedom * (1 - root) / (root - shrunk))) if root > shrunk else np.inf


@dataclass(frozen=True)
class Evidence:
    """The independent events, in one stratum, that would say as much. One entry per look."""

    candidate: Floats
    baseline: Floats
    share: Floats
    """The candidate's share of that stratum's exposure."""

    def times(self, factor: ArrayLike) -> Self:
        candidate, baseline = self.candidate * np.array(factor), self.baseline * np.array(factor)
        return type(self)(candidate, baseline, np.broadcast_to(self.share, candidate.shape))

    def at(self, look: int) -> Self:
        return type(self)(self.candidate[[look]], self.baseline[[look]], self.share[[look]])

    @property
    def ratio(self) -> Floats:
        """Infinite where only the candidate has events, and NaN where neither has."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.candidate * (1 - self.share) / (self.baseline * self.share)

    def limits(self, alpha: float = ALPHA) -> tuple[Floats, Floats]:
        """Limits that hold however long the looks go on."""
        variance = np.maximum(self._seen * (1 - self._seen), self.share * (1 - self.share))
        z = np.sqrt(critical_deviance((self.candidate + self.baseline) * variance, alpha))
        return self.limits_at(z, z)

    def limits_at(self, low_z: ArrayLike, high_z: ArrayLike) -> tuple[Floats, Floats]:
        """The ratios at which the binomial deviance is z²; 0 and infinity if there are none.

        The deviance, unlike a z score, stays honest where a small canary expects few events.
        """
        best = np.log(self._seen / (1 - self._seen))
        z = np.array(np.broadcast_arrays(low_z, high_z, best)[:2])
        least = self._log_likelihood(best) - z**2 / 2
        offset = np.log(self.share / (1 - self.share))
        inside, outside = best, offset + np.array([[-1], [1]]) * _FARTHEST_LOG_RATIO
        for _ in range(_HALVINGS):
            middle = (inside + outside) / 2
            fits = self._log_likelihood(middle) >= least
            inside, outside = np.where(fits, middle, inside), np.where(fits, outside, middle)
        low, high = np.exp(outside - offset)
        return low * (low > 1 / _WIDEST_RATIO), np.where(high < _WIDEST_RATIO, high, np.inf)

    @property
    def _seen(self) -> Floats:
        """The candidate's share of the events."""
        events = np.maximum(self.candidate + self.baseline, 1e-12)
        return np.clip(self.candidate / events, 1e-9, 1 - 1e-9)

    def _log_likelihood(self, log_odds: Floats) -> Floats:
        events = self.candidate + self.baseline
        return np.asarray(self.candidate * log_odds - events * np.logaddexp(0, log_odds))
