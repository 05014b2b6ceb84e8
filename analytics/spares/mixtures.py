"""Distributions held as weighted points, which is what lets a plan do without random draws."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from fleetgauge.analytics.spares.history import Array

_NEGLIGIBLE = 1e-10


@dataclass(frozen=True)
class Mixture:
    values: Array
    weights: Array

    @classmethod
    def certain(cls, value: float = 1.0) -> Self:
        return cls(np.array([value]), np.ones(1))

    @classmethod
    def gamma(cls, variation: float) -> Self:
        """With a mean of 1, and this standard deviation."""
        scores, weights = _normal_points(201)
        return cls(variation**2 * special.gammaincinv(variation**-2, special.ndtr(scores)), weights)

    @property
    def mean(self) -> float:
        return float(self.values @ self.weights)

    @property
    def variance(self) -> float:
        return float((self.values - self.mean) ** 2 @ self.weights)

    def blurred(self, sigmas: Array) -> "Mixture":
        """Each value times a lognormal factor with a median of 1 and its own deviation."""
        if not sigmas.any():
            return self
        scores, weights = _normal_points(101)
        values = self.values[:, None] * np.exp(np.outer(sigmas, scores))
        return Mixture(values.ravel(), np.outer(self.weights, weights).ravel())


def pooled(bins: Array, weights: Array, *columns: Array) -> list[Array]:
    """The weight in each bin that has any, and then each column's mean there."""
    _, places = np.unique(bins, return_inverse=True)
    totals = np.bincount(places, weights)
    kept = totals > _NEGLIGIBLE
    means = (np.bincount(places, weights * column)[kept] / totals[kept] for column in columns)
    return [totals[kept] / totals[kept].sum(), *means]


def share_bins(shares: Array, units: float) -> Array:
    """Bins so narrow that a count among `units` can't tell the shares in one of them apart."""
    # On this scale a binomial share has a deviation of 1 / (2 sqrt(units)), whatever its mean.
    # Among few units the bins are kept narrow all the same, as a cover may hang on a share's power.
    bins: Array = np.floor(np.arcsin(np.sqrt(shares.clip(0, 1))) * 4 * np.sqrt(max(units, 10_000)))
    return bins


def _normal_points(count: int) -> tuple[Array, Array]:
    scores = np.linspace(-5, 5, count)
    weights = np.exp(-(scores**2) / 2)
    return scores, weights / weights.sum()
