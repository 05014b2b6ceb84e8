"""Which nodes, links and memory stand out, what to do about them, and how repairs go."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

from fleetgauge.analytics.hardware.repairs import Proportion
from fleetgauge.app.document import cells

NEEDS_FAULTS = "an inventory, and node events, kernel logs or a `faults` table"


def share_of(found: Proportion) -> cells.Estimate:
    return cells.estimate(partial(cells.percent, decimals=0), found.share, found.low, found.high)


def tally(verbs: Iterable[str]) -> str:
    """Such as "return 6, watch 41"."""
    return ", ".join(f"{verb} {count:,}" for verb, count in Counter(verbs).items())
