"""What every habit has."""

from random import Random
from typing import ClassVar

from fleetgauge.data_samples.simulator.clock import DAY, MINUTE, timestamp
from fleetgauge.data_samples.simulator.faults import Fault
from fleetgauge.data_samples.simulator.fleet import GB200, GB300, H100, Platform
from fleetgauge.data_samples.simulator.history import Outage
from fleetgauge.data_samples.simulator.operations import Operations
from fleetgauge.data_samples.simulator.scenario import Scenario

# A version is changed this long before a repaired node's release.
BEFORE_RELEASE_S = 10 * MINUTE


class Habit:
    """One cluster's habit. It changes what happens, and the formats write that like all else."""

    name: ClassVar[str]
    platforms: ClassVar[tuple[Platform, ...]] = (H100, GB200, GB300)
    least_days: ClassVar[int] = 14
    least_gpus: ClassVar[int] = 512  # in the whole fleet

    def __init__(self, rng: Random, scenario: Scenario) -> None:
        self.rng, self.scenario = rng, scenario
        self.truth: list[dict[str, object]] = []

    def suits(self) -> bool:
        scenario = self.scenario
        is_large = scenario.days >= self.least_days and scenario.fleet_gpus >= self.least_gpus
        return is_large and scenario.cluster.platform in self.platforms

    def arrange(self) -> None:
        """Change the scenario, before anything is drawn from it."""

    def act(self, operations: Operations) -> None:
        """Add events to the calendar, or listen for those of others."""

    def note(self, at: int, node_id: int | None = None, **facts: object) -> None:
        """Add an entry to the habit's list in truth.json."""
        node = {} if node_id is None else {"node": self.scenario.cluster.nodes[node_id].name}
        self.truth.append({"at": timestamp(at), **node, **facts})

    def moment_between(self, first_share: float, last_share: float) -> int:
        """A random one, between these shares of the simulated days."""
        return int(self.rng.uniform(first_share, last_share) * self.scenario.days * DAY)


def repaired_fault(outage: Outage) -> Fault | None:
    """The node's own fault, if this outage is one that an operator worked on."""
    fault = outage.origin
    return fault if isinstance(fault, Fault) and fault.node and outage.reasons else None
