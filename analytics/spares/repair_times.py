"""How long outages last, when some have not ended yet."""

import numpy as np
from scipy import stats

from fleetgauge.analytics.spares.history import Array

_GOLDEN = (5**0.5 - 1) / 2


def completed(length_days: Array, is_open: Array) -> Array:
    """Open outages are given the remaining times of those that lasted as long.

    The curve is Kaplan and Meier's. Past the longest outage it goes on as the exponential through
    its last point. At least one outage must have ended.
    """
    if not is_open.any():
        return length_days
    so_far = length_days[is_open]
    curve = stats.ecdf(stats.CensoredData(uncensored=length_days[~is_open], right=so_far)).sf
    days, still_down = curve.quantiles, curve.probabilities
    last = still_down[-1]
    tail_days = days[-1] / -np.log(last) if last > 0 else 0.0
    area_after = np.append((still_down[:-1] * np.diff(days))[::-1].cumsum()[::-1], 0)
    places = np.searchsorted(days, so_far)
    mean_left = (area_after[places] + last * tail_days) / still_down[places]

    # If each got its mean they would all end together, and pass for a burst. So they get evenly
    # scattered quantiles, scaled to the same total.
    ranks = stats.rankdata(so_far, "ordinal") - 1
    levels = still_down[places] * (1 - (0.5 + ranks * _GOLDEN) % 1)
    ends = days[np.searchsorted(-still_down, -levels).clip(max=len(days) - 1)]
    left = ends + tail_days * np.log(np.maximum(last / levels, 1)) - so_far
    whole = length_days.copy()
    whole[is_open] += left * mean_left.sum() / left.sum() if left.sum() > 0 else mean_left
    return whole


def cumulative_hazard(length_days: Array, is_open: Array) -> Array:
    """How many times each outage should have ended by now at the usual pace (Nelson-Aalen)."""
    days, places = np.unique(length_days, return_inverse=True)
    at_risk = np.bincount(places)[::-1].cumsum()[::-1]
    hazards: Array = (np.bincount(places, ~is_open, len(days)) / at_risk).cumsum()[places]
    return hazards
