"""How large and how long a canary must be, and which racks go in which wave."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from fleetgauge.analytics.firmware.boundary import (
    BETTER_ALPHA,
    PLANNED_DAYS,
    WORSE_ALPHA,
    even_critical_z,
)
from fleetgauge.analytics.firmware.decision import WIDEST_MARGIN
from fleetgauge.analytics.firmware.estimator import FEWEST_DAYS
from fleetgauge.analytics.firmware.fleet import Rack
from fleetgauge.analytics.firmware.strata import FEWEST_RACKS
from fleetgauge.analytics.ranges import require_between
from fleetgauge.warehouse import UsageError
from fleetgauge.warehouse.workspace.settings import BURST_FACTOR

_PILOT_SHARE_OF_CANARY = 0.1
# A canary of a fixed share may be given longer than was asked for, but no longer than this.
_LONGEST_DAYS = 365
# More looks than this hardly change the last one's critical z.
_MOST_LOOKS = 365
_WIDEST_LOG_RATIO = math.log(1000)


@dataclass(frozen=True)
class Canary:
    gpus: int
    canary_gpus: int
    days: int
    fits: bool
    """Whether it does what was asked in the days asked for."""
    baseline_mtbi: float
    candidate_mtbi: float | None
    power: float
    dispersion: float
    gpu_hours: float
    incidents: float
    margin: float
    """The one asked for or, if the canary can't settle that, the smallest that it can."""
    days_to_exclude_harm: int
    """For that margin and a release that changes nothing, with the same power."""
    asked_margin: float
    smallest_margin: float
    """The rise that it excludes, with that power, where a release changes nothing."""
    detectable_rise: float
    """The smallest rise in incidents that it catches with that power."""
    detection_chance: float | None
    """That of a verdict on `candidate_mtbi`."""


@dataclass(frozen=True)
class Wave:
    name: str
    starts_on_day: int
    gpus: int
    racks: list[Rack]


def size_canary(
    gpus: int,
    baseline_mtbi: float,
    candidate_mtbi: float | None = None,
    *,
    days: int = PLANNED_DAYS,
    share: float | None = None,
    power: float = 0.8,
    dispersion: float = BURST_FACTOR,
    margin: float = 0.1,
    occupancy: float = 1.0,
) -> Canary:
    """The smallest canary, in whole percents, that does its job in `days`; or that of `share`.

    Its job is to show the change to `candidate_mtbi` or, with none, to exclude a rise of `margin`.
    The log ratio's variance is dispersion * (1/a + 1/b), for a and b incidents on the two sides.
    Only the last look is counted, so the true power is a little higher.
    """
    require_between("--gpus", gpus, 2, 1e8)
    require_between("--baseline-mtbi", baseline_mtbi, 1, 1e9)
    require_between("--days", days, FEWEST_DAYS, 3650)
    require_between("--power", power, 0.5, 0.999)
    require_between("--dispersion", dispersion, 1, 1000)
    require_between("--margin", margin, 0.001, WIDEST_MARGIN)
    if share is not None:
        require_between("--canary-share", share, 0.001, 0.999)
    if candidate_mtbi is not None:
        require_between("--candidate-mtbi", candidate_mtbi, 1, 1e9)
        if abs(math.log(candidate_mtbi / baseline_mtbi)) < 1e-3:
            raise UsageError("--candidate-mtbi must differ from the baseline's by at least 0.1%.")
    ratio = baseline_mtbi / (candidate_mtbi or baseline_mtbi)
    effect = abs(math.log(ratio)) if candidate_mtbi else math.log1p(margin)
    alpha, power_z = WORSE_ALPHA if ratio > 1 else BETTER_ALPHA, NormalDist().inv_cdf(power)

    def error(share: float, length: int, ratio: float) -> float:
        usual = gpus * occupancy * 24 * length / baseline_mtbi
        return math.sqrt(dispersion / usual * (1 / (share * ratio) + 1 / (1 - share)))

    def critical(length: int, alpha: float) -> float:
        looks = min(length, _MOST_LOOKS)
        return float(even_critical_z(looks, looks, alpha)[-1])

    def needed(share: float, ratio: float, effect: float, z: float) -> int:
        return max(math.ceil((error(share, 1, ratio) * (z + power_z) / effect) ** 2), FEWEST_DAYS)

    longest = max(days, _LONGEST_DAYS) if share else days
    shares = [share] if share else [percent / 100 for percent in range(1, 51)]
    lengths = {s: needed(s, ratio, effect, critical(days, alpha)) for s in shares}
    share = next((s for s in shares if lengths[s] <= days), shares[-1])
    length = lengths[share] if lengths[share] <= longest else days

    clear_z = critical(length, BETTER_ALPHA)
    smallest = math.expm1(min(error(share, length, 1) * (clear_z + power_z), _WIDEST_LOG_RATIO))
    smallest = math.ceil(smallest * 100) / 100
    rises = np.geomspace(1.001, math.exp(_WIDEST_LOG_RATIO), 4000).tolist()
    catch_z = critical(length, WORSE_ALPHA) + power_z
    caught = next((r for r in rises if math.log(r) >= catch_z * error(share, length, r)), rises[-1])
    reach = effect / error(share, length, ratio) - critical(length, alpha)
    gpu_hours = length * gpus * occupancy * 24
    return Canary(
        gpus,
        math.ceil(round(gpus * share, 6)),
        length,
        lengths[share] <= days,
        baseline_mtbi,
        candidate_mtbi,
        power,
        dispersion,
        gpu_hours,
        gpu_hours * (share * ratio + 1 - share) / baseline_mtbi,
        max(margin, smallest),
        min(needed(share, 1, math.log1p(max(margin, smallest)), clear_z), length),
        margin,
        smallest,
        caught - 1,
        NormalDist().cdf(reach) if candidate_mtbi else None,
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
