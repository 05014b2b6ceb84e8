"""The one estimator of how often a group fails against others, for every command that compares."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from fleetgauge.analytics.survival.cells import Cells, by_age, by_date, is_dated, numbered
from fleetgauge.analytics.survival.readings import Reading, assuming_nothing, readings
from fleetgauge.analytics.survival.regression import Fit, fit, plain_model
from fleetgauge.analytics.survival.results import Doubt, Estimate
from fleetgauge.analytics.survival.spells import FEWEST_FAILURES, Z_95, Array, as_installed
from fleetgauge.analytics.survival.variance import spread_in_time, spread_over_units

_UNKNOWABLE = 25.0
"""A log ratio with more variance than this has none of its own: it is the penalty's."""
_MUCH_WIDER = 1.2


@dataclass(frozen=True)
class Ratio:
    value: float
    spans: list[tuple[float, float]]
    """The log ratio and its standard error, by each reading of age and date."""
    doubt: Doubt | None = None

    def limits(self, z: float = Z_95) -> Estimate:
        if self.value == 0:
            # With no failure, a span holds the log of the ratio at which one was expected.
            most = max(np.exp(log) for log, _ in self.spans) * np.log(40) * (z / Z_95) ** 2
            return Estimate(0.0, 0.0, float(most))
        low = min(log - z * error for log, error in self.spans)
        high = max(log + z * error for log, error in self.spans)
        return Estimate(self.value, float(np.exp(low)), float(np.exp(high)))

    def width(self) -> float:
        limits = self.limits()
        return float(np.log(limits.high / limits.low))


class Comparison:
    """Groups within strata, on the same dates and at the same ages; without dates, Cox on age."""

    def __init__(self, cells: Cells, groups: int, spreads_of: Callable[[Fit], Array]) -> None:
        self.cells, self._groups, moment = cells, groups, cells.moment
        model = plain_model(cells.failures, cells.exposure, moment, cells.group, groups)
        self.fit = self._same_moments = fit(model)
        if cells.edges is not None and not np.isnan(cells.to_age).all():
            self.fit = assuming_nothing(cells, model)
        self.spreads = spreads_of(self.fit)
        """How many times a Poisson's the variance of each group's count of failures is."""
        seen = np.bincount(moment, cells.failures)
        present = sparse.csr_array((seen[moment], (moment, cells.group)), (len(seen), groups)) > 0
        is_shared = present.sum(axis=1) > 1
        self._is_shared, self._seen_beside = is_shared[moment], present.T @ (seen * is_shared)
        self._own = np.bincount(cells.group, cells.failures * self._is_shared, groups)
        links = sparse.block_array([[None, present.T], [present, None]])
        self._circles = connected_components(links, directed=False)[1][:groups]

    def ratios(self, against: Array) -> list[Ratio | None]:
        """Each group against those marked in its row, weighted by their failures."""
        against = (
            against & (self._circles[:, None] == self._circles) & ~np.eye(self._groups, dtype=bool)
        )
        others = against @ self._own
        # The side with fewer failures has the larger part in the variance.
        theirs = against @ (self._own * self.spreads) / np.maximum(others, 1e-9)
        spreads = (others * self.spreads + self._own * theirs) / np.maximum(
            others + self._own, 1e-9
        )
        is_wanted = (others > 1e-9) & (self._seen_beside > FEWEST_FAILURES - 1e-9)
        free, plain = (
            self._spans(Reading(f), against, spreads) for f in (self.fit, self._same_moments)
        )
        is_open = is_wanted & (free[:, 1] > _MUCH_WIDER * plain[:, 1])
        spans, middle = [], plain[:, 0]
        if is_open.any():
            spans = [self._spans(each, against, spreads) for each in self._readings]
            if self._readings[0].fit is not self._same_moments:
                logs = np.array([each[:, 0] for each in spans])
                middle = np.median([middle, *logs], axis=0).clip(logs.min(axis=0), logs.max(axis=0))
        found: list[Ratio | None] = [None] * self._groups
        for group in np.flatnonzero(is_wanted):
            options = [_ratio(free[group, 0], [free[group]], spreads[group])]
            if is_open[group]:
                options.append(_ratio(middle[group], [s[group] for s in spans], spreads[group]))
            if self._own[group] < 1e-9:
                found[group] = options[0] and replace(options[0], value=0.0)
            elif best := min(filter(None, options), key=Ratio.width, default=None):
                is_wide = best.width() > _MUCH_WIDER * 2 * Z_95 * plain[group, 1]
                is_unsure = is_wide and len(best.spans) > 1
                found[group] = replace(best, doubt="age_or_date") if is_unsure else best
        return found

    @cached_property
    def _readings(self) -> list[Reading]:
        seen = self._own + 1e-9
        spread = float(np.average(spread_in_time(self.cells, self.fit), weights=seen))
        return readings(self.cells, self._same_moments, self.fit, spread)

    def _spans(self, reading: Reading, against: Array, spreads: Array) -> Array:
        """The log of each ratio, and its standard error."""
        found, groups = reading.fit, self._groups
        levels = np.exp(found.effects[:groups] - found.effects[:groups].max())
        fitted = np.bincount(self.cells.group, found.fitted * self._is_shared, groups)
        exposure = fitted / np.maximum(levels, 1e-300)
        totals = np.maximum(against @ fitted, 1e-300)
        rest = totals / np.maximum(against @ exposure, 1e-300)
        is_clean = self._own < 1e-9
        slopes = np.eye(groups) - against * fitted / totals[:, None]
        variances = ((slopes @ found.covariance[:groups, :groups]) * slopes).sum(axis=1)
        spreads = np.maximum(spreads, reading.spread)
        values = np.where(is_clean, spreads / np.maximum(exposure, 1e-300), levels) / rest
        errors = np.where(is_clean, 0, np.sqrt(np.abs(variances) * spreads))
        return np.column_stack([np.log(np.maximum(values, 1e-300)), errors])


def _ratio(log: float, spans: list[Array], spread: float) -> Ratio | None:
    if any(error**2 > _UNKNOWABLE * spread for _, error in spans):
        return None
    return Ratio(float(np.exp(log)), [(float(each), float(error)) for each, error in spans])


def compare(
    spells: pd.DataFrame, group: Array, against: Array, stratum: Array, *, are_places: bool = False
) -> tuple[Comparison, list[Ratio | None]]:
    """Each group against those marked in its row of `against`, within strata.

    Each cluster has its own calendar. A group that shares no cluster with the others is compared
    on one calendar for all, which shows that its units fail more or less often, but not why.
    """
    spells = as_installed(spells)
    cluster, stratum = numbered(spells["cluster"].to_numpy()), numbered(stratum)
    is_split = is_dated(spells) and cluster.any() and not are_places
    within = _comparison(spells, group, len(against), numbered(stratum, cluster * is_split))
    ratios = within.ratios(against)
    has_others = against.sum(axis=1) > against.diagonal()
    if not (is_split and any(has_others[n] for n, ratio in enumerate(ratios) if not ratio)):
        return within, ratios
    across = _comparison(spells, group, len(against), stratum)
    loose = [ratio and replace(ratio, doubt="cluster") for ratio in across.ratios(against)]
    found = [ratio or other for ratio, other in zip(ratios, loose, strict=True)]
    return within if any(ratios) else across, found


def _comparison(spells: pd.DataFrame, group: Array, groups: int, stratum: Array) -> Comparison:
    cells = (by_date if is_dated(spells) else by_age)(spells, group, stratum)

    def spreads(found: Fit) -> Array:
        over_units = spread_over_units(spells, cells, found.fitted, groups)
        return over_units if cells.edges is None else over_units + spread_in_time(cells, found) - 1

    return Comparison(cells, groups, spreads)
