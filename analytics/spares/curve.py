"""Spares against cover, goodput and cost."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fleetgauge.analytics.ranges import require_between
from fleetgauge.analytics.spares.pools import Pool
from fleetgauge.warehouse.workspace.settings import Settings

_POINTS = 25
_LAST_COVER = 0.999


@dataclass(frozen=True)
class Economics:
    running_goodput: float = 0.85
    """A job's goodput while it has its GPUs. Spares do not change it."""
    price_per_gpu_hour: float | None = None
    """With none, a cost is in GPU-hours paid for."""

    def __post_init__(self) -> None:
        require_between("--running-goodput", self.running_goodput, 0.01, 1)
        require_between("--price", self.price_per_gpu_hour, 0.0001, 10**9)

    @classmethod
    def of(
        cls, settings: Settings, goodput: float | None = None, price: float | None = None
    ) -> Self:
        """The workspace's target for pre-training and its price, where no other is given."""
        return cls(
            settings.targets.goodput_pretraining if goodput is None else goodput,
            settings.metrics.price_per_gpu_hour if price is None else price,
        )


@dataclass(frozen=True)
class Point:
    spares: int
    """Racks, or for a fleet as it is, nodes."""
    cover: float
    goodput: float
    cost: float | None
    """Of all the GPUs provisioned, per productive GPU-hour. None where next to nothing runs."""
    is_cheapest: bool = False


def point_at(pool: Pool, spares: int, economics: Economics) -> Point:
    goodput = economics.running_goodput * pool.running_share(spares)
    active, provisioned = pool.gpus(spares)
    paid = (economics.price_per_gpu_hour or 1) * provisioned
    cost = paid / (active * goodput) if goodput > 1e-6 else None
    return Point(spares * pool.step, pool.cover(spares), goodput, cost)


def spares_curve(pool: Pool, planned: int, economics: Economics) -> list[Point]:
    """From no spares to past the plan, with the plan and the cheapest point among them."""
    last = pool.fewest(_LAST_COVER)
    last = max(planned, pool.most_spares if last is None else min(last + 1, pool.most_spares))
    known: dict[int, Point] = {}

    def cheapest_of(counts: list[int]) -> int:
        known.update({n: point_at(pool, n, economics) for n in counts if n not in known})
        return min(counts, key=lambda count: known[count].cost or np.inf)

    # Points lie closer where there are few spares, as that is where the curve bends.
    spread = (last * np.linspace(0, 1, _POINTS) ** 1.5).round().astype(int).tolist()
    counts = shown = list(range(last + 1)) if last <= 2 * _POINTS else sorted({planned, *spread})
    while True:
        place = counts.index(best := cheapest_of(counts))
        low, high = counts[max(place - 1, 0)], counts[min(place + 1, len(counts) - 1)]
        if best - low <= 1 and high - best <= 1:
            break
        counts = sorted({low, (low + best) // 2, best, (best + high) // 2, high})
    return [
        replace(known[count], is_cheapest=count == best and known[count].cost is not None)
        for count in sorted({*shown, best})
    ]
