"""`status --fail-under`: reads the floors, and says how the figures stood against them."""

import math
from typing import get_args

from fleetgauge.analytics.rates.gates import Comparison, Figure, Floor, Gate
from fleetgauge.app import wording
from fleetgauge.warehouse import UsageError

EXIT_CODES = {"passed": 0, "under": 3, "unknown": 4}
_NAMES = {"mtbi": "MTBI", "availability": "Availability", "goodput": "Goodput"}
_NEEDS = {
    "mtbi": "an interruption or more GPU-hours",
    "availability": "an inventory and fault records",
    "goodput": "job records with their GPUs, or training logs",
}
_EXAMPLES = "write mtbi=98304 (GPU-hours), availability=0.97 or goodput=85%"


def parse_floor(text: str) -> Floor:
    name, _, number = (part.strip().lower() for part in text.rpartition("="))
    wanted = "mtbi" if name in ("", "mtbi_gpu_hours") else name
    figure = next((known for known in get_args(Figure) if known == wanted), None)
    try:
        least = float(f"{number[:-1]}e-2" if number.endswith("%") else number)
    except ValueError:
        least = math.nan
    # A share taken for an MTBI would be a gate that never fails.
    is_mtbi = 1 < least < math.inf and not number.endswith("%")
    if figure is None or not (is_mtbi if figure == "mtbi" else 0 < least <= 1):
        raise UsageError(f"--fail-under {text} is no floor; {_EXAMPLES}.")
    return Floor(figure, least)


def failures(gate: Gate) -> list[str]:
    """Nothing where it passed, so that cron stays quiet."""
    failed = [_sentence(found) for found in gate.comparisons if found.verdict != "passed"]
    return [*failed, *(f"Stale: {reason}" for reason in gate.stale)]


def _sentence(found: Comparison) -> str:
    name = _NAMES[found.figure]
    if found.basis:
        name += f" (GPUs {wording.BASES[found.basis]})"
    if found.unknown_because:
        return f"Can't tell: for {name}, {wording.UNKNOWN_BECAUSE[found.unknown_because]}."
    if found.value is None:
        return f"Can't tell: {name} is unknown in this period; it needs {_NEEDS[found.figure]}."
    value, least = (
        f"{number:,.7g} GPU-hours" if found.figure == "mtbi" else f"{100 * number:.5g}%"
        for number in (found.value, found.least)
    )
    if found.low is not None and found.high is not None and found.high - found.low > 1e-9:
        value = f"{100 * found.low:.5g}% to {100 * found.high:.5g}%"
    if found.needs:
        return f"Can't tell: {name} is {value}, which may be under {least}; it needs {found.needs}."
    return f"Failed: {name} is {value}, under {least}."
