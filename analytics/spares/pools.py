"""The two things that can be planned: racks to buy, and nodes to set aside in a fleet as it is."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Protocol

import numpy as np

from fleetgauge.analytics.ranges import require_between
from fleetgauge.analytics.spares.cover import DomainOutages, Losses
from fleetgauge.analytics.spares.fault_model import FaultModel
from fleetgauge.analytics.spares.history import Array, lengths
from fleetgauge.analytics.spares.limits import MOST_GPUS, MOST_JOBS
from fleetgauge.analytics.spares.mixtures import Mixture
from fleetgauge.analytics.spares.shared_outages import banded
from fleetgauge.warehouse import UsageError
from fleetgauge.warehouse.workspace.catalogues import Platform

_MOST_SPARES_PER_ACTIVE = 20


class Pool(Protocol):
    """Spares are counted in steps: the least that can be added, which is `step` racks or nodes."""

    step: int
    most_spares: int
    reachable: float
    """The share of time outside blackouts, which is the most that spares can cover."""

    def cover(self, spares: int) -> float:
        """The share of time in which every job has its GPUs."""

    def running_share(self, spares: int) -> float:
        """The mean share of the active GPUs that are in jobs which can run."""

    def gpus(self, spares: int) -> tuple[float, float]:
        """Active, and provisioned."""

    def fewest(self, target: float) -> int | None:
        """None where no number of spares is enough. See `aim` for a target out of reach."""


@dataclass(frozen=True)
class Demand:
    """Jobs that run at once, each on whole slices, and share their spares."""

    job_gpus: Sequence[int]
    platform: Platform
    building_gpus: int | None = None

    def __post_init__(self) -> None:
        require_between("The number of jobs", len(self.job_gpus), 1, MOST_JOBS)
        for gpus in (*self.job_gpus, self.active_gpus):
            require_between("The number of active GPUs", gpus, 1, MOST_GPUS)
        require_between("--building-gpus", self.building_gpus, self.step_gpus, MOST_GPUS)

    @property
    def active_gpus(self) -> int:
        return sum(self.job_gpus)

    @property
    def job_slices(self) -> list[int]:
        return sorted(math.ceil(gpus / self.platform.slice_gpus) for gpus in self.job_gpus)

    @property
    def step_racks(self) -> int:
        return max(1, round(self.platform.racks_per_domain))

    @property
    def step_domains(self) -> int:
        return max(1, round(1 / self.platform.racks_per_domain))

    @property
    def step_gpus(self) -> int:
        return self.step_domains * self.platform.domain_gpus

    @property
    def domain_slices(self) -> int:
        return self.platform.domain_gpus // self.platform.slice_gpus

    @property
    def active_steps(self) -> int:
        return math.ceil(sum(self.job_slices) / (self.domain_slices * self.step_domains))


class RackPool:
    """Racks are spread evenly over the fewest buildings. A spare serves only its own building."""

    def __init__(self, demand: Demand, model: FaultModel) -> None:
        self._demand, self._active = demand, demand.active_steps
        self.step = demand.step_racks
        self.most_spares = _MOST_SPARES_PER_ACTIVE * self._active + 100
        limit = demand.building_gpus
        self._per_building = limit // demand.step_gpus if limit else self._active + self.most_spares
        if limit:
            self.most_spares = min(self.most_spares, self._active * (self._per_building - 1))
        domains = self._active * demand.step_domains
        trays = model.for_units_of(demand.platform.tray_gpus)
        self._losses = Losses.of_domains(trays, model.clustering, demand.platform, domains)
        self._outages = cache(DomainOutages(model.domains, domains).among)
        self._shared, self.reachable = model.shared, 1 - model.blackout_share
        self._shared_down = cache(self._find_shared_down)
        self._by_level = cache(self._building_cover)

    def buildings(self, spares: int) -> int:
        return math.ceil((self._active + spares) / self._per_building)

    def cover(self, spares: int, forgiven_slices: int = 0) -> float:
        """A rack that would open a building and thin out the spares is better left unused."""
        cover = self._spread_cover(spares, forgiven_slices)
        without = (self.buildings(spares) - 1) * self._per_building - self._active
        return cover if without < 0 else max(cover, self._spread_cover(without, forgiven_slices))

    def running_share(self, spares: int) -> float:
        """When slices run short, jobs wait, the smallest first."""
        slices, stopped, waiting = self._demand.job_slices, 0, 0.0
        for job in slices:
            if (chance := 1 - self.cover(spares, stopped)) < 1e-6:
                break
            waiting, stopped = waiting + chance * job, stopped + job
        return 1 - waiting / sum(slices)

    def gpus(self, spares: int) -> tuple[float, float]:
        return self._demand.active_gpus, (self._active + spares) * self._demand.step_gpus

    def fewest(self, target: float) -> int | None:
        return _fewest(self, target)

    def _spread_cover(self, spares: int, forgiven_slices: int) -> float:
        demand, count = self._demand, self.buildings(spares)
        step_slices = demand.domain_slices * demand.step_domains
        unused = self._active * step_slices - sum(demand.job_slices)
        active, more_active = divmod(self._active, count)
        spare, more_spare = divmod(spares, count)
        # The odd spares go to the buildings that did not get the odd active racks.
        sites = Counter(
            (active + (n < more_active), spare + (n >= count - more_spare), unused * (n == 0))
            for n in range(count)
        )
        chances: Array = self._losses.weights
        for (steps, spare_steps, free), like_sites in sites.items():
            room = spare_steps * step_slices + free + forgiven_slices // count
            domains = (steps + spare_steps) * demand.step_domains
            chances = chances * self._by_level(steps, domains, room) ** like_sites
        return min(float(chances.sum()), 1.0) * self.reachable

    def _building_cover(self, active_steps: int, domains: int, room: int) -> Array:
        down = _plus(self._outages(domains), self._shared_down(active_steps))
        left = room - down.values * self._demand.domain_slices
        chances: Array = self._losses.at_most(left, (domains - down.values).clip(0)) @ down.weights
        return chances

    def _find_shared_down(self, active_steps: int) -> Mixture | None:
        """An outage of a pod of spares alone stops no job, so only the active racks count."""
        gpus = active_steps * self._demand.step_gpus
        return self._shared.down(self._demand.platform.domain_gpus, gpus) if self._shared else None


class NodePool:
    """Any node stands in for any other, and one job takes all that are not spare."""

    step = 1

    def __init__(self, nodes: int, gpus: int, model: FaultModel) -> None:
        self._nodes, self._gpus, self.most_spares = nodes, gpus, nodes - 1
        self._losses = Losses.of_nodes(model.for_units_of(gpus / nodes), nodes)
        domains, domain_nodes = _domains_of(model) if model.domains else (0, 0)
        down = DomainOutages(model.domains, domains).among(domains)
        down = Mixture(down.values * domain_nodes, down.weights)
        down = _plus(down, model.shared.down(gpus / nodes, gpus) if model.shared else None)
        self._down, self._chances = down.values.clip(0, nodes), down.weights
        self.reachable = 1 - model.blackout_share
        self._cover = cache(self._find_cover)

    def cover(self, spares: int) -> float:
        return self._cover(spares)

    def running_share(self, spares: int) -> float:
        return self.cover(spares)

    def gpus(self, spares: int) -> tuple[float, float]:
        return self._gpus * (1 - spares / self._nodes), self._gpus

    def fewest(self, target: float) -> int | None:
        return _fewest(self, target)

    def _find_cover(self, spares: int) -> float:
        chances = self._losses.at_most(spares - self._down, self._nodes - self._down)
        return min(float(self._losses.weights @ chances @ self._chances), 1.0) * self.reachable


def aim(target: float, reachable: float) -> float:
    """The cover to plan for, where outages of the whole fleet cap it at `reachable`.

    It is lowered from the target so that other faults keep a quarter of the allowed shortfall.
    """
    return min(target, reachable * (1 - (1 - target) / 4))


def first_true(holds: Callable[[int], bool], low: int, high: int) -> int | None:
    """The least number in a range for which something holds, given that it holds from there on."""
    failed, tried = low - 1, low
    while not holds(tried):
        if tried >= high:
            return None
        failed, tried = tried, min(high, low + 4 * (tried - low) + 1)
    while tried - failed > 1:
        middle = (failed + tried) // 2
        failed, tried = (failed, middle) if holds(middle) else (middle, tried)
    return tried


def _fewest(pool: Pool, target: float) -> int | None:
    least = aim(target, pool.reachable)
    return first_true(lambda spares: pool.cover(spares) >= least, 0, pool.most_spares)


def _plus(first: Mixture, second: Mixture | None) -> Mixture:
    """The sum of two independent counts."""
    if second is None:
        return first
    counts = np.add.outer(first.values, second.values).ravel()
    return banded(counts, np.outer(first.weights, second.weights).ravel())


def _domains_of(model: FaultModel) -> tuple[int, int]:
    """The fleet's domains, and the nodes that one of their faults takes."""
    domains = model.domain_history or (model.history and model.history.of_domains())
    if domains is None or domains.installed.empty:
        raise UsageError(
            "--domain-faults-per-year needs a history whose inventory has a domain or rack column."
        )
    if model.domain_history is None or domains.outages.empty:
        size = domains.exposure("gpus") / domains.exposure() / model.node_gpus
    else:
        days = lengths(domains.outages) + 1e-9
        size = float(domains.outages["struck"].to_numpy(float) @ days / days.sum())
    return domains.at_end("nodes"), round(size)
