"""Cover is the share of time with enough spares. This is how every plan writes it."""

import math

from fleetgauge.app.document.cells import Number
from fleetgauge.app.wording import UNKNOWN


def cover(share: float | None) -> Number:
    """Rounded down, so that a plan that misses its target never seems to meet it."""
    if share is None:
        return Number(None, UNKNOWN, "0.00%", "fraction")
    hundredths = min(math.floor(share * 10_000 + 1e-9), 9_999)
    return Number(share, f"{hundredths / 100:.2f}%", "0.00%", "fraction")


def goal(target: float) -> str:
    return f"{target * 100:g}%"
