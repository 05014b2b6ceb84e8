"""Spells summed into a small table of failures and exposure, by date or by age."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fleetgauge.analytics.survival.spells import INSTANT_DAYS, Array, ages, failure_ages

_MOST_DATED_CELLS = 30_000
_MOST_AGED_CELLS = 300_000
_FEWEST_TICKS = 32


@dataclass(frozen=True)
class Cells:
    """A row per cohort and tick. A cohort is the units of a group and stratum born in one tick."""

    cohort: Array
    group: Array
    stratum: Array
    tick: Array
    exposure: Array
    failures: Array
    from_age: Array
    to_age: Array
    """Below zero for the part of a tick before the cohort's birth. NaN where ages are unknown."""
    cohort_of_spell: Array
    edges: Array | None = None
    """The dates that part the ticks. None where ticks are ages, as the spells have no dates."""

    @property
    def age(self) -> Array:
        """In the middle of the time watched, and 0 where it is unknown."""
        return np.nan_to_num((np.maximum(self.from_age, 0) + self.to_age) / 2)

    @property
    def moment(self) -> Array:
        """A number for each stratum and tick: the units that are compared with each other."""
        return numbered(self.stratum, self.tick)


def numbered(*keys: Array) -> Array:
    """A number from 0 for each combination of the keys, in their order."""
    codes = np.zeros(len(keys[0]), int)
    for key in keys:
        places, values = pd.factorize(key, sort=True, use_na_sentinel=False)
        codes = pd.factorize(codes * len(values) + places, sort=True)[0]
    return codes


def is_dated(spells: pd.DataFrame) -> bool:
    return bool(spells["born_day"].notna().all())


def by_date(spells: pd.DataFrame, group: Array, stratum: Array) -> Cells:
    """Ticks are days, or longer where that would make too many cells."""
    born = spells["born_day"].to_numpy(float)
    is_known = spells["is_age_known"].to_numpy(bool)
    start, end = (born + age for age in ages(spells))
    # A failure dated by its day alone stays with that day, in which its unit was still at risk.
    end = end + spells["failed"].to_numpy() * INSTANT_DAYS
    stratum = numbered(stratum, is_known)
    kind, span = numbered(group, stratum), end.max() - start.min()
    days = min(1.0, 2 ** np.floor(np.log2(span / _FEWEST_TICKS)))
    while True:
        batch = np.where(is_known, np.floor(born / days + 1e-9), np.nan)
        cohort = numbered(kind, batch)
        if (cohort.max() + 1) * span / days <= _MOST_DATED_CELLS or span / days < 2 * _FEWEST_TICKS:
            break
        days *= 2
    edges = days * np.arange(np.floor(start.min() / days + 1e-9), np.floor(end.max() / days) + 2)
    exposure, failures = _totals(spells, cohort, np.maximum(start, edges[0]), end, edges)
    row, tick = np.nonzero((exposure > INSTANT_DAYS / 2) | (failures > 0))
    spell = _first_spells(cohort)[row]
    birth = pd.Series(born).groupby(batch).transform("mean").to_numpy()[spell]
    return Cells(
        *(row, group[spell], stratum[spell], tick),
        *(np.maximum(exposure[row, tick], INSTANT_DAYS), failures[row, tick]),
        *(edges[tick] - birth, np.maximum(edges[tick + 1] - birth, INSTANT_DAYS)),
        *(cohort, edges),
    )


def by_age(spells: pd.DataFrame, group: Array, stratum: Array) -> Cells:
    """A tick for each failure, with the units then at risk: Cox's risk sets, with Efron's ties.

    Where that would make too many cells, ticks are narrow bands of age.
    """
    cohort = numbered(stratum, group)
    spell = _first_spells(cohort)
    entry, exit_ = ages(spells)
    steps, cohorts = failure_ages(spells), len(spell)
    failed, weight = spells["failed"].to_numpy(), spells["weight"].to_numpy(float)
    if cohorts * weight[failed].sum() > _MOST_AGED_CELLS:
        bands = max(_MOST_AGED_CELLS // cohorts, _FEWEST_TICKS)
        edges = np.unique([0, *np.quantile(steps, np.linspace(0, 1, bands)), exit_.max()])
        exposure, failures = _totals(spells, cohort, entry, exit_, edges)
        row, tick = np.nonzero(exposure + failures > 0)
        counts = np.maximum(exposure[row, tick], INSTANT_DAYS), failures[row, tick]
        age = (edges[tick] + edges[tick + 1]) / 2
    else:
        first, after = (np.searchsorted(steps, age, side="right") for age in (entry, exit_))
        shape = (cohorts, len(steps) + 1)
        changes = _sums(cohort, first, weight, shape) - _sums(cohort, after, weight, shape)
        present = changes.cumsum(axis=1)
        failures = _sums(cohort[failed], after[failed] - 1, weight[failed], shape)
        totals = pd.DataFrame(failures).groupby(stratum[spell]).transform("sum").to_numpy()
        row, step = np.nonzero((present > 1e-9) & (totals > 0))
        # Efron: d tied failures are d risk sets, each with a d-th less of those that fail.
        ties = np.ceil(totals[row, step]).astype(int)
        earlier = np.arange(ties.sum()) - np.repeat(ties.cumsum() - ties, ties)
        row, step, ties = (np.repeat(each, ties) for each in (row, step, ties))
        share = failures[row, step] / ties
        counts = present[row, step] - earlier * share, share
        tick, age = numbered(step, earlier), steps[step]
    return Cells(row, group[spell[row]], stratum[spell[row]], tick, *counts, age, age, cohort)


def _first_spells(cohort: Array) -> Array:
    first = np.zeros(cohort.max() + 1, int)
    first[cohort[::-1]] = np.arange(len(cohort))[::-1]
    return first


def _sums(row: Array, column: Array, values: Array, shape: tuple[int, int]) -> Array:
    return np.bincount(row * shape[1] + column, values, shape[0] * shape[1]).reshape(shape)


def _totals(
    spells: pd.DataFrame, cohort: Array, start: Array, end: Array, edges: Array
) -> tuple[Array, Array]:
    """The exposure and failures of each cohort between each two edges."""
    shape = (int(cohort.max()) + 1, len(edges) - 1)
    weight = spells["weight"].to_numpy(float)
    size = weight * spells["size"].to_numpy(float)
    first, last = (np.searchsorted(edges[1:-1], time) for time in (start, end))
    whole = (_sums(cohort, first, size, shape) - _sums(cohort, last, size, shape)).cumsum(axis=1)
    exposure = (
        whole * np.diff(edges)
        - _sums(cohort, first, size * (start - edges[first]), shape)
        + _sums(cohort, last, size * (end - edges[last]), shape)
    )
    return exposure, _sums(cohort, last, weight * spells["failed"].to_numpy(), shape)
