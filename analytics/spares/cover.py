"""The chance that no more is down than the spares can replace. It is summed, never sampled."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special, stats

from fleetgauge.analytics.spares.history import Array
from fleetgauge.analytics.spares.mixtures import Mixture, pooled, share_bins
from fleetgauge.analytics.spares.process import Process
from fleetgauge.warehouse.workspace.catalogues import Platform

_BANDS = 64
_FAR_DEVIATIONS = 12


@dataclass(frozen=True)
class Losses:
    """The slices that one unit lacks, at each level of bursts. Given a level, units are alike."""

    weights: Array
    mean: Array
    square: Array

    @classmethod
    def of_nodes(cls, nodes: Process, count: int) -> Self:
        shares = _condensed(nodes.shares_down(), count)
        return cls(shares.weights, shares.values, shares.values)

    @classmethod
    def of_domains(cls, trays: Process, clustering: float, platform: Platform, count: int) -> Self:
        """A failed GPU takes its tray, and a domain gives the whole slices that are left."""
        size = platform.domain_gpus // platform.tray_gpus
        shares = _condensed(trays.shares_down(), count * size)
        down, share = np.arange(size + 1), shares.values[:, None].clip(1e-15, 1 - 1e-12)
        if clustering:
            total = 1 / (clustering * share / (1 - share)).clip(1e-7, 0.999) - 1
            chances = stats.betabinom.pmf(down, size, share * total, (1 - share) * total)
        else:
            chances = stats.binom.pmf(down, size, share)
        slices = platform.domain_gpus // platform.slice_gpus
        lost = slices_lost(down, platform)
        mean, square = chances @ lost, chances @ lost**2
        return cls(*pooled(share_bins(mean / slices, count * slices), shares.weights, mean, square))

    def at_most(self, room: Array, units: Array) -> Array:
        """By level (rows) and case (columns): the chance that `units` lack no more than `room`.

        It is the binomial or negative binomial with their mean and variance, which is exact where
        a unit has one slice.
        """
        each = self.mean[:, None].clip(1e-300)
        ratio = (self.square[:, None] / each - each).clip(1e-12)
        ratio = np.where(np.abs(ratio - 1) < 1e-9, 1 - 1e-9, ratio)
        mean, ratio, room = np.broadcast_arrays(each * units, ratio, np.floor(room + 1e-9))
        chances: Array = (room >= np.floor(mean)).astype(float)
        reach = _FAR_DEVIATIONS * (np.sqrt(mean * ratio) + np.maximum(ratio, 1))
        is_near = (room >= 0) & (mean > 1e-14) & (np.abs(room - mean) < reach)
        mean, ratio, room = mean[is_near], ratio[is_near], room[is_near]
        size = mean / np.abs(1 - ratio)
        first = np.where(ratio < 1, size - room, size)
        near = special.betainc(first.clip(1e-300), room + 1, np.minimum(ratio, 1 / ratio))
        chances[is_near] = np.where((ratio < 1) & (first < 1e-9), 1, near)
        return chances


class DomainOutages:
    """How many whole domains are down at once."""

    def __init__(self, process: Process | None, about: int) -> None:
        shares = process.shares_down() if process else Mixture.certain(0)
        self._shares = _condensed(shares, about)

    def among(self, domains: int) -> Mixture:
        """Each count with its chance or, where there are many, bands that widen as they rise."""
        shares, weights = self._shares.values[:, None], self._shares.weights
        highest = shares.max() * domains
        if not highest:
            return Mixture.certain(0)
        top = min(domains, int(highest + 8 * np.sqrt(highest) + 8))
        lowest = shares.min() * domains
        bottom = max(0, int(lowest - 8 * np.sqrt(lowest)))
        edges = np.arange(bottom, top + 1)
        if len(edges) > _BANDS and len(weights) > 1:
            edges = np.unique(np.geomspace(bottom + 8, top + 8, _BANDS).round().astype(int) - 8)
        edges = np.append(bottom - 1, edges)[None, :]
        # The mean within a band comes from k C(n, k) = n C(n - 1, k - 1).
        chances = np.diff(weights @ _binomial_at_most(edges, domains, shares))
        below = _binomial_at_most(edges - 1, domains - 1, shares)
        totals = np.diff(weights @ (domains * shares * below))
        kept = chances > 1e-10
        counts = (totals[kept] / chances[kept]).round()
        return Mixture(counts, chances[kept] / chances[kept].sum())


def slices_lost(trays_down: Array, platform: Platform) -> Array:
    working = platform.domain_gpus - trays_down * platform.tray_gpus
    lost: Array = platform.domain_gpus // platform.slice_gpus - working // platform.slice_gpus
    return lost


def _binomial_at_most(counts: Array, units: int, shares: Array) -> Array:
    chances: Array = np.where(counts < 0, 0, special.bdtr(counts.clip(0, units), units, shares))
    return chances


def _condensed(shares: Mixture, units: float) -> Mixture:
    weights, values = pooled(share_bins(shares.values, units), shares.weights, shares.values)
    return Mixture(values.clip(0, 1), weights)
