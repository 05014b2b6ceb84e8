"""Administrators drain blocks of sound nodes for their own ends, and none calls it maintenance."""

from fleetgauge.data_samples.simulator.clock import HOUR
from fleetgauge.data_samples.simulator.fleet import GB300, H100
from fleetgauge.data_samples.simulator.habits.habit import Habit
from fleetgauge.data_samples.simulator.maintenance import Maintenance
from fleetgauge.data_samples.simulator.operations import Operations

WORDINGS = ("reimage", "moving to the inference pool", "reserved for a customer trial")
NODE_SHARE = 0.04
DURATION_S = (2 * HOUR, 18 * HOUR)


class AdminDrains(Habit):
    name = "admin-drains"
    platforms = (H100, GB300)

    def act(self, operations: Operations) -> None:
        node_count = len(self.scenario.cluster.nodes)
        size = max(1, round(node_count * NODE_SHARE))
        for wording in WORDINGS:
            at, duration_s = self.moment_between(0, 1), self.rng.randint(*DURATION_S)
            first = self.rng.randint(0, node_count - size)
            for node_id in range(first, first + size):
                operations.book(Maintenance(at, node_id, wording, duration_s))
            self.note(at, reason=wording)
