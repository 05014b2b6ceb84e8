"""Simulated outages, drawn with none of the planner's code. Each kind returns starts and ends."""

from dataclasses import replace

import numpy as np

from fleetgauge.analytics.spares import History, fit_fleet
from fleetgauge.analytics.spares.history import NO_ID
from fleetgauge.analytics.spares.pools import NodePool

FAULTS_PER_NODE_DAY = 0.004
TARGETS = (0.9, 0.95, 0.99)


def _evenly(rng, per_day, days):
    return rng.uniform(0, days, rng.poisson(per_day * days))


def _repaired(rng, start):
    """A median of 1.3 days, and one in fifty over a month."""
    return start, start + rng.lognormal(0.3, 1.5, len(start))


def independent(rng, per_day, days):
    start = _evenly(rng, per_day, days)
    return start, start + rng.exponential(4, len(start))


def bad_days(rng, per_day, days):
    """Daily counts have a variance of five times their mean."""
    counts = rng.poisson(rng.gamma(per_day / 4, 4, days))
    return _repaired(rng, np.repeat(np.arange(days), counts) + rng.random(counts.sum()))


def batches(rng, per_day, days):
    """Three faults in ten come in a batch, one every 20 days, that is repaired together."""
    start, end = _repaired(rng, _evenly(rng, 0.7 * per_day, days))
    at = _evenly(rng, 1 / 20, days)
    sizes = rng.geometric(1 / (6 * per_day), len(at))
    repairs = np.repeat(rng.lognormal(0.8, 1, len(at)), sizes) * rng.lognormal(0, 0.3, sizes.sum())
    at = np.repeat(at, sizes)
    return np.append(start, at), np.append(end, at + repairs)


def storms(rng, per_day, days, days_apart=20):
    """Four faults in ten come in storms, which last five days on average."""
    starts = [_evenly(rng, 0.6 * per_day, days)]
    for at in _evenly(rng, 1 / days_apart, days):
        starts.append(at + _evenly(rng, 0.4 * per_day * days_apart / 5, rng.exponential(5)))
    return _repaired(rng, np.concatenate(starts))


def rare_storms(rng, per_day, days):
    return storms(rng, per_day, days, days_apart=45)


def down_at(times, start, end):
    return np.searchsorted(np.sort(start), times, "right") - np.searchsorted(
        np.sort(end), times, "right"
    )


def mean_cover(kind, *, fleets, nodes=1000, history_days=365):
    """For each of TARGETS: the cover of a plan made on a history, over the seven years after it."""
    covers = []
    for seed in range(fleets):
        start, end = kind(np.random.default_rng(seed), nodes * FAULTS_PER_NODE_DAY, 3000)
        model = fit_fleet(History.of(start, end, days=history_days, nodes=nodes))
        pool, later = (
            NodePool(nodes, nodes * 8, model),
            down_at(np.linspace(445, 3000, 5000), start, end),
        )
        covers.append([(later <= pool.fewest(target)).mean() for target in TARGETS])
    return np.mean(covers, axis=0)


def of_single_nodes(history):
    return replace(history, outages=history.outages[history.outages["event"] == NO_ID])
