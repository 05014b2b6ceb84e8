"""The bring-up of nodes that joined a fleet which was already running."""

from dataclasses import dataclass

import numpy as np

from fleetgauge.analytics.rates.level_changes import chance_of, deviance, weekly_noise
from fleetgauge.analytics.spares.history import Array, History

_BRING_UP_DAYS = (7, 14, 21, 30, 45, 60, 90)
_CHANCE = 1e-3
_ROUNDS = 30


@dataclass(frozen=True)
class BringUp:
    days: int
    ratio: float
    """The faults of nodes in their first `days`, over those of such nodes later."""
    factors: Array
    """By day, how much they raised the whole fleet's rate."""


def find_bring_up(history: History) -> BringUp | None:
    """Nodes are compared on the same dates, so a bad month for everyone is no bring-up."""
    joined = history.installed[history.installed["start"] > 0]
    faults = history.faults()
    is_newcomer, age = faults["joined"] > 0, faults["start"] - faults["joined"]
    if not is_newcomer.any():
        return None
    all_counts, all_exposure = history.per_day(faults["start"]), history.daily_exposure()
    new_counts = history.per_day(faults["start"][is_newcomer])
    new_exposure = history.daily_exposure(joined)
    best, least = None, _CHANCE
    for days in _BRING_UP_DAYS:
        young = history.per_day(faults["start"][is_newcomer & (age < days)])
        young_exposure = history.daily_exposure(
            joined.assign(end=np.minimum(joined["end"], joined["start"] + days))
        )
        counts = np.array([all_counts - new_counts, new_counts - young, young])
        exposure = np.array(
            [all_exposure - new_exposure, new_exposure - young_exposure, young_exposure]
        ).clip(0)
        rates, expected = _fit(counts, exposure, np.array([0, 1, 2]))
        _, alike = _fit(counts, exposure, np.array([0, 1, 1]))
        gain = float((deviance(counts, alike) - deviance(counts, expected)).sum())
        chance = chance_of(gain, *weekly_noise(young, expected[2], 1))
        if chance < least and rates[2] > rates[1] > 0:
            settled = rates[[0, 1, 1]] @ exposure
            factors = np.divide(rates @ exposure, settled, np.ones(len(young)), where=settled > 0)
            best, least = BringUp(days, float(rates[2] / rates[1]), factors), chance
    return best


def _fit(counts: Array, exposure: Array, kinds: Array) -> tuple[Array, Array]:
    """A rate for each kind of row times one for each day, by iterative proportional fitting."""
    rates = np.ones(len(kinds))
    for _ in range(_ROUNDS):
        due = exposure * counts.sum(axis=0) / (rates @ exposure).clip(1e-12)
        seen, expected = (np.bincount(kinds, values.sum(axis=1)) for values in (counts, due))
        rates = (seen / expected.clip(1e-12))[kinds]
    return rates, rates[:, None] * due
