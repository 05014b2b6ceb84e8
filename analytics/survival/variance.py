"""Failures cluster on repeat offenders and in bursts, and intervals must allow for both."""

import numpy as np
import pandas as pd
from scipy import stats

from fleetgauge.analytics.survival.cells import Cells, numbered
from fleetgauge.analytics.survival.regression import Fit
from fleetgauge.analytics.survival.results import DAYS_PER_YEAR, Estimate
from fleetgauge.analytics.survival.spells import (
    Z_95,
    Array,
    ages,
    count_failures,
    shared_hosts,
)

_CALENDAR_BLOCKS = 25


def widened(covariance: Array, spells: pd.DataFrame, scores: Array) -> tuple[Array, Array]:
    """The plain variance or, if larger, the sandwich by host; and how much each term's grew.

    `scores` are the derivatives of each spell's log likelihood, with a row for each term.
    """
    growth = np.ones(len(covariance))
    if (hosts := shared_hosts(spells)) is not None:
        by_host = np.stack([np.bincount(hosts, row * spells["weight"]) for row in scores])
        growth = np.maximum(_sandwich(covariance @ by_host) / np.diag(covariance), 1)
    return covariance * np.sqrt(np.outer(growth, growth)), growth


def _sandwich(pulls: Array, shares: Array | None = None) -> Array:
    """From each independent set's pull on each term, with Bell and McCaffrey's two corrections.

    A fit leans towards a set with a large share of the information, and few sets call for a t.
    """
    if (sets := pulls.shape[1]) <= 2:
        return np.zeros(len(pulls))
    shares = np.full((1, sets), 1 / sets) if shares is None else shares
    freedom = np.maximum(1 / (shares**2).sum(axis=1) - 1, 2)
    variance = (pulls**2 / (1 - np.minimum(shares, 0.5))).sum(axis=1)
    return np.asarray(variance * (stats.t.ppf(0.975, freedom) / Z_95) ** 2)


def dispersion(spells: pd.DataFrame, expected: Array) -> float:
    """How many times a Poisson's the variance of the count of failures is. It is at least 1.

    Hosts are set against what each row was `expected` to have. Each day is set against the
    day before, so that a trend, which a fit explains, is not taken for bursts.
    """
    seen = (spells["weight"] * spells["failed"]).to_numpy(float)
    if not (total := seen.sum()):
        return 1.0
    by_host = by_day = 1.0
    if (hosts := shared_hosts(spells)) is not None:
        by_host = (np.bincount(hosts, seen - expected) ** 2).sum() / total
    days = np.floor(spells["born_day"] + spells["exit_days"] + 1e-9).to_numpy(float)
    if not np.isnan(days).any():
        daily = np.bincount((days - days.min()).astype(int), seen)
        by_day = (np.diff(daily, prepend=daily[-1]) ** 2).sum() / 2 / total
    return float(max(by_host, 1) + max(by_day, 1) - 1)


def rate(failures: int, exposure: float, spread: float = 1.0) -> Estimate:
    """Exact Poisson limits, on a count that is `spread` times less informative."""
    count, scale = failures / spread, spread / exposure
    # However bursty, the failures were at least one event.
    low = stats.gamma.ppf(0.025, max(count, 1)) * min(count, 1)
    return Estimate(
        failures / exposure, float(low * scale), float(stats.gamma.ppf(0.975, count + 1) * scale)
    )


def plain_rate(spells: pd.DataFrame, years: "pd.Series[float]") -> Estimate:
    """Failures per year of each row's exposure. Nodes and GPUs get the interval of `status`."""
    failures, exposure = count_failures(spells), float(years.sum())
    if "burstiness" in spells:
        return rate(failures, exposure, float(spells["burstiness"].iloc[0]))
    return rate(failures, exposure, dispersion(spells, years.to_numpy() * failures / exposure))


def annual_rate(spells: pd.DataFrame) -> Estimate:
    """Failures per unit-year."""
    days = spells["weight"] * (spells["exit_days"] - spells["entry_days"])
    return plain_rate(spells, days / DAYS_PER_YEAR)


def log_normal(value: float, log_variance: float) -> Estimate:
    spread = float(np.exp(min(Z_95 * np.sqrt(log_variance), 300)))
    return Estimate(float(value), float(value / spread), float(value * spread))


def spread_over_units(spells: pd.DataFrame, cells: Cells, fitted: Array, groups: int) -> Array:
    """For each group, how many times a Poisson's the variance is between its hosts, or racks."""
    entry, exit_ = ages(spells)
    cohort, weight = cells.cohort_of_spell, spells["weight"].to_numpy(float)
    exposure = weight * spells["size"].to_numpy(float) * (exit_ - entry)
    cohorts = int(cohort.max()) + 1
    rates = np.bincount(cells.cohort, fitted, cohorts) / np.bincount(cohort, exposure)
    surplus = weight * spells["failed"].to_numpy() - exposure * rates[cohort]
    group = np.zeros(cohorts, int)
    group[cells.cohort] = cells.group
    group, seen = group[cohort], np.maximum(np.bincount(cells.group, cells.failures, groups), 1)
    spreads = np.ones(groups)
    for column in ("host", "rack"):
        codes, names = pd.factorize(spells[column])
        if len(names) < len(spells):
            sets, keys = pd.factorize(codes * groups + group)
            squares = np.bincount(keys % groups, np.bincount(sets, surplus) ** 2, groups)
            spreads = np.maximum(
                spreads, squares / seen * _few(np.bincount(keys % groups, None, groups))
            )
    return spreads


def spread_in_time(cells: Cells, found: Fit) -> Array:
    """The same between stretches of the calendar, for bursts that strike one group alone."""
    model = found.model
    seen = np.maximum(np.bincount(model.moment, found.fitted), 1e-300)
    own = numbered(model.moment, model.level)
    share = np.bincount(own, found.fitted)[own] / seen[model.moment]
    variance = found.fitted * np.maximum(1 - share, 0)
    place, shape = cells.tick * model.levels + model.level, (cells.tick.max() + 1, model.levels)
    surplus, variance = (
        np.bincount(place, each, shape[0] * shape[1]).reshape(shape).T
        for each in (cells.failures - found.fitted, variance)
    )
    return np.array([spread_of_ticks(*each) for each in zip(surplus, variance, strict=True)])


def spread_of_ticks(surplus: Array, variance: Array) -> float:
    """From each tick's pull on an estimate and its Poisson variance, over even stretches."""
    if (total := variance.sum()) < 1e-12:
        return 1.0
    block = ((variance.cumsum() - variance / 2) / total * _CALENDAR_BLOCKS).astype(int)
    block = np.minimum(block, _CALENDAR_BLOCKS - 1)
    pulls, shares = np.bincount(block, surplus), np.bincount(block, variance) / total
    return max(float(_sandwich(pulls[None], shares[None])[0] / total), 1.0)


def _few(sets: Array) -> Array:
    """What a variance from so few independent sets must grow by. A handful tell too little."""
    freedom = np.maximum(sets - 1, 1)
    return np.where(sets >= 8, sets / freedom * (stats.t.ppf(0.975, freedom) / Z_95) ** 2, 1)
