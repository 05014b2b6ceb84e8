"""Finds recalls and other campaigns that a repair sheet doesn't call planned."""

from typing import NamedTuple

import numpy as np
from scipy import special

from fleetgauge.analytics.rates.level_changes import weekly_noise
from fleetgauge.analytics.spares.history import Array

_LONGEST_DAYS, _QUIET_DAYS = 90, 14
_FEWEST_SWAPS, _LEAST_RATIO = 20, 5
# Every stretch of days is tried, so this is far above what one test would need.
_LEAST_DEVIANCE = 60


class Surge(NamedTuple):
    first: int
    after: int


def find_campaigns(swaps: Array, failures: Array, exposure: Array) -> list[Surge]:
    """Surges far above a part's usual rate, in which most swaps have no failure on record.

    Where the usual swaps have none either, a surge must be over, and unlike any other.
    """
    found: list[Surge] = []
    is_usual = np.ones(len(swaps), bool)
    while surge := _strongest(swaps * is_usual, exposure * is_usual):
        days, gain = slice(*surge[0]), surge[1]
        count, failed = (swaps * is_usual)[days].sum(), (failures * is_usual)[days].sum()
        is_usual[days] = False
        others, at_risk = swaps * is_usual, exposure * is_usual
        states_causes = 2 * np.count_nonzero(failures * is_usual) > np.count_nonzero(others)
        noise, _ = weekly_noise(others, at_risk * others.sum() / at_risk.sum(), 1)
        is_alone = days.stop + _QUIET_DAYS <= len(swaps) and gain > _LEAST_DEVIANCE * noise
        if 2 * failed >= count or not (states_causes or is_alone):
            break
        found.append(surge[0])
    return sorted(found)


def _strongest(swaps: Array, exposure: Array) -> tuple[Surge, float] | None:
    """The stretch whose own rate lowers the deviance most, and by how much: a scan statistic."""
    seen, exposed = (np.append(0, values.cumsum()) for values in (swaps, exposure))
    first = np.arange(len(swaps))[:, None]
    after = np.minimum(first + np.arange(1, _LONGEST_DAYS + 1), len(swaps))
    count, share = seen[after] - seen[first], (exposed[after] - exposed[first]) / exposed[-1]
    total = seen[-1]
    stands_out = count * (1 - share) >= _LEAST_RATIO * (total - count) * share
    is_candidate = stands_out & (count >= _FEWEST_SWAPS) & (share > 0) & (share < 0.5)
    share = share.clip(1e-12, 0.5)
    gain = special.rel_entr(count, total * share)
    gain = 2 * (gain + special.rel_entr(total - count, total * (1 - share))) * is_candidate
    start, length = np.unravel_index(gain.argmax(), gain.shape)
    best = float(gain[start, length])
    return (Surge(int(start), int(after[start, length])), best) if best > _LEAST_DEVIANCE else None
