"""Planned work: odd jobs on single nodes, and firmware rollouts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from fleetgauge.data_samples.simulator.causes import MAINTENANCE_WORDINGS
from fleetgauge.data_samples.simulator.clock import DAY, HOUR, MINUTE, arrivals
from fleetgauge.data_samples.simulator.fleet import Cluster

NODE_DAYS_PER_MAINTENANCE = 1_500
LEAST_DAYS_FOR_ROLLOUTS = 14


@dataclass(frozen=True)
class Rollout:
    component: str
    baseline: str
    candidate: str
    # Each is a share of the racks, and the share of the simulated days by which they are due.
    milestones: tuple[tuple[float, float], ...]
    rate_ratio: float = 1  # of the node faults of `failure_classes`
    failure_classes: tuple[str, ...] = ()
    waits_for_idle: bool = False  # and drains no node
    is_listed: bool = True  # in firmware.csv, or else only snapshots show it

    def due_by(self, rack_share: float) -> float:
        """The share of the simulated days at which the rollout gets this far."""
        (first, start), (last, end) = next(
            pair for pair in pairwise(self.milestones) if rack_share < pair[1][0]
        )
        return start + (end - start) * (rack_share - first) / (last - first)

    def ratio_for(self, failure_class: str) -> float:
        return self.rate_ratio if failure_class in self.failure_classes else 1


# One helps, and the other is a placebo.
ROLLOUTS = (
    Rollout("vbios", "1.4", "1.5", ((0, 0.15), (1, 0.85)), 0.25, ("gpu", "hbm", "nvlink")),
    Rollout("bmc", "24.09", "25.01", ((0, 0.3), (1, 0.9))),
)


@dataclass(frozen=True, slots=True)
class Maintenance:
    """The node takes no new job from `due_at`, and the work starts when its last one has left."""

    due_at: int
    node_id: int
    description: str
    duration_s: int
    rollout: Rollout | None = None
    part: str = ""  # what it swaps


def draw_maintenance(
    rng: Random, cluster: Cluster, days: int, rollouts: Iterable[Rollout]
) -> Iterator[Maintenance]:
    node_count = len(cluster.nodes)
    for at in arrivals(rng, node_count * days / NODE_DAYS_PER_MAINTENANCE, 0, days * DAY):
        wording, duration_s = rng.choice(MAINTENANCE_WORDINGS), rng.randint(HOUR, 6 * HOUR)
        yield Maintenance(at, rng.randrange(node_count), wording, duration_s)
    if days >= LEAST_DAYS_FOR_ROLLOUTS:
        for rollout in rollouts:
            yield from _draw_upgrades(rng, cluster, days, rollout)


def _draw_upgrades(
    rng: Random, cluster: Cluster, days: int, rollout: Rollout
) -> Iterator[Maintenance]:
    """Rack by rack in a random order, so that both versions run side by side."""
    wording = f"firmware update: {rollout.component} {rollout.candidate}"
    for rack in cluster.racks:
        at = max(int(rollout.due_by(rng.random()) * days * DAY), rack.in_service_from)
        for node_id in rack.node_ids:
            duration_s = 10 * MINUTE + int(15 * MINUTE * rng.lognormvariate(0, 0.5))
            yield Maintenance(at, node_id, wording, duration_s, rollout)
