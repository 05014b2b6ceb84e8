"""How large and how long a canary must be, and which racks go in which wave."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from fleetgauge.analytics.firmware.estimator import FEWEST_DAYS
from fleetgauge.analytics.firmware.fleet import Rack
from fleetgauge.analytics.firmware.sequence import critical_deviance
from fleetgauge.analytics.firmware.strata import FEWEST_RACKS
from fleetgauge.analytics.ranges import require_between
from fleetgauge.warehouse import UsageError
from fleetgauge.warehouse.settings import BURST_FACTOR

DISPERSION = BURST_FACTOR
_INFORMATION = np.geomspace(1, 1e12, 28_000)
_PILOT_SHARE_OF_CANARY = 0.1


@dataclass(frozen=True)
class Canary:
    gpus: int
    canary_gpus: int
    days: int
    fits: bool
    """Whether it is within the days asked for. If not, it is the quickest there is."""
    baseline_mtbi: float
    candidate_mtbi: float
    power: float
    dispersion: float
    gpu_hours: float
    incidents: float
    margin: float
    days_to_exclude_harm: int
    """For a release that changes nothing, with the same power."""


@dataclass(frozen=True)
class Wave:
    name: str
    starts_on_day: int
    gpus: int
    racks: list[Rack]


def size_canary(
    gpus: int,
    baseline_mtbi: float,
    candidate_mtbi: float,
    *,
    days: int = 90,
    share: float | None = None,
    power: float = 0.8,
    dispersion: float = DISPERSION,
    margin: float = 0.1,
    occupancy: float = 1.0,
) -> Canary:
    """The smallest canary, in whole percents, that shows the change in `days`; or that of `share`.

    The log ratio's variance is dispersion * (1/a + 1/b), for a and b incidents on the two sides.
    Only the last look is counted, so the true power is a little higher.
    """
    require_between("--gpus", gpus, 2, 1e8)
    require_between("--baseline-mtbi", baseline_mtbi, 1, 1e9)
    require_between("--candidate-mtbi", candidate_mtbi, 1, 1e9)
    require_between("--days", days, FEWEST_DAYS, 3650)
    require_between("--power", power, 0.5, 0.999)
    require_between("--dispersion", dispersion, 1, 1000)
    require_between("--margin", margin, 0.001, 1)
    if share is not None:
        require_between("--canary-share", share, 0.001, 0.999)
    if abs(math.log(candidate_mtbi / baseline_mtbi)) < 1e-3:
        raise UsageError("--candidate-mtbi must differ from the baseline's by at least 0.1%.")

    def length(share: float, mtbi: float, ratio: float) -> int:
        reach = abs(math.log(ratio)) * np.sqrt(_INFORMATION) - NormalDist().inv_cdf(power)
        information = _INFORMATION[np.argmax(reach >= np.sqrt(critical_deviance(_INFORMATION)))]
        hours = information * dispersion * (mtbi / share + baseline_mtbi / (1 - share))
        return max(math.ceil(float(hours) / (gpus * occupancy * 24)), FEWEST_DAYS)

    shares = [share] if share else [percent / 100 for percent in range(1, 51)]
    lengths = {s: length(s, candidate_mtbi, candidate_mtbi / baseline_mtbi) for s in shares}
    share = next((s for s in shares if lengths[s] <= days), shares[-1])
    gpu_hours = lengths[share] * gpus * occupancy * 24
    return Canary(
        gpus,
        math.ceil(round(gpus * share, 6)),
        lengths[share],
        lengths[share] <= days,
        baseline_mtbi,
        candidate_mtbi,
        power,
        dispersion,
        gpu_hours,
        gpu_hours * (share / candidate_mtbi + (1 - share) / baseline_mtbi),
        margin,
        length(share, baseline_mtbi, 1 + margin),
    )


def draw_waves(racks: Sequence[Rack], canary: Canary, seed: int = 0) -> list[Wave]:
    """A pilot, the rest of the canary a day later, and then the others.

    Racks are lined up by cluster, platform and faults, and drawn at even steps from a random start.
    Each is equally likely to go first, and both sides get their share of the bad ones.
    """

    def luck(*key: object) -> float:
        # A hash, so that a seed draws the same racks with any version of any library.
        return int.from_bytes(hashlib.sha256(repr((seed, *key)).encode()).digest()[:6]) / 2**48

    def split(line: list[Rack], count: int, name: str) -> tuple[list[Rack], list[Rack]]:
        drawn = {int((step + luck(name)) * len(line) / count) for step in range(count)}
        return [line[at] for at in sorted(drawn)], [
            r for at, r in enumerate(line) if at not in drawn
        ]

    if len(racks) < 2:
        return []
    line = sorted(racks, key=lambda r: (r.cluster, r.platform or "", r.faults, luck(r.name)))
    count = math.ceil(round(len(line) * canary.canary_gpus / canary.gpus, 6))
    count = min(max(count, min(FEWEST_RACKS, len(line) // 2)), len(line) - 1)
    chosen, others = split(line, count, "canary")
    pilot, followers = split(chosen, math.ceil(count * _PILOT_SHARE_OF_CANARY), "pilot")
    waves = (("pilot", 0, pilot), ("canary", 1, followers), ("rest", 1 + canary.days, others))
    return [
        Wave(name, day, sum(r.gpus for r in own), sorted(own, key=lambda r: (r.cluster, r.name)))
        for name, day, own in waves
        if own
    ]
