"""The Mantel-Haenszel ratio at one look, where a few units may hold most of the events."""

import numpy as np

from fleetgauge.analytics.firmware.estimator import FEWEST_UNITS
from fleetgauge.analytics.firmware.results import Ratio, finite
from fleetgauge.analytics.firmware.sequence import ALPHA, Evidence, Floats
from fleetgauge.analytics.firmware.timeline import Flags, Integers


def pooled_ratio(
    stratum: Integers,
    unit: Integers,
    is_candidate: Flags,
    exposure: Floats,
    events: Floats,
    alpha: float = ALPHA,
) -> tuple[Ratio, float]:
    """The ratio, with limits that hold at every look, and the z of a single look.

    The variance is that of the units' scores if the versions are alike, so that one unit with any
    number of events is worth a z of about 1.
    """
    whole = np.maximum(np.bincount(stratum, exposure), 1e-12)
    share = (np.bincount(stratum, exposure * is_candidate) / whole)[stratum]
    has_both = (share > 1e-9) & (share < 1 - 1e-9)
    exposure, events = exposure * has_both, events * has_both
    sides = (~is_candidate, is_candidate)
    tally = [float(values[side].sum()) for values in (events, exposure) for side in sides]
    variances = events * share * (1 - share)
    variance = variances.sum()
    if not variance:
        return Ratio(tally[0], tally[1], tally[2], tally[3], None, None, None), 0.0
    expected = exposure * (np.bincount(stratum, events) / whole)[stratum]
    scores = np.bincount(unit, (is_candidate - share) * (events - expected))
    spread = max((scores**2).sum(), variance)
    old, new = ((events * abs(is_candidate - share))[side].sum() for side in sides)
    mean = (variances * share).sum() / variance
    scale = (new * mean + old * (1 - mean)) / spread
    evidence = Evidence(*np.array([[new / (1 - mean) * scale], [old / mean * scale], [mean]]))
    low, high = (finite(limit[0]) for limit in evidence.limits(alpha))
    if min(len(np.unique(unit[side & has_both])) for side in sides) < FEWEST_UNITS:
        low = high = None
    ratio = Ratio(tally[0], tally[1], tally[2], tally[3], finite(evidence.ratio[0]), low, high)
    return ratio, float(scores.sum() / np.sqrt(spread))
