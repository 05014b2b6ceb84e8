"""All that is settled about a cluster before its first day. Habits change it."""

from dataclasses import dataclass, field

from fleetgauge.data_samples.simulator.fleet import Cluster
from fleetgauge.data_samples.simulator.maintenance import ROLLOUTS, Rollout


@dataclass(frozen=True)
class Step:
    """From this day on, every node fails `factor` times as often as it would have."""

    day: int
    factor: float


@dataclass
class Scenario:
    cluster: Cluster
    days: int
    fleet_gpus: int
    job_gpus: int  # or 0, for jobs of all sizes
    rollouts: dict[str, Rollout] = field(
        default_factory=lambda: {each.component: each for each in ROLLOUTS}
    )
    steps: list[Step] = field(default_factory=list)
    # A habit that adds faults lowers this, so that the fleet's overall rate stays about the same.
    rate_share: float = 1
    pretraining_nodes: int = 0
