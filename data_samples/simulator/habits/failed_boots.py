"""Some nodes don't come back from an upgrade's reboot. Any reboot would have done it."""

from functools import partial

from fleetgauge.data_samples.simulator.causes import Cause
from fleetgauge.data_samples.simulator.faults import Fault, draw_repair_s
from fleetgauge.data_samples.simulator.habits.habit import Habit
from fleetgauge.data_samples.simulator.history import Outage
from fleetgauge.data_samples.simulator.maintenance import Maintenance
from fleetgauge.data_samples.simulator.operations import Operations

SHARE_OF_UPGRADES = 0.005
FAILED_BOOT = Cause("failed_boot", "host", 1, "did not come back from its reboot", 3)


class FailedBoots(Habit):
    name = "failed-boots"

    def act(self, operations: Operations) -> None:
        def fail(node_id: int, component: str) -> None:
            at, name = operations.scheduler.now, self.scenario.cluster.nodes[node_id].name
            repair_s = draw_repair_s(self.rng, FAILED_BOOT)
            fault = Fault(at, FAILED_BOOT, "node", name, (node_id,), repair_s, habit=self.name)
            if operations.is_up(node_id):
                operations.history.faults.append(fault)
                operations.set_down(fault, "reboot timed out")
                self.note(at, node_id, component=component)

        def plan(outage: Outage) -> None:
            rollout = outage.origin.rollout if isinstance(outage.origin, Maintenance) else None
            if rollout and self.rng.random() < SHARE_OF_UPGRADES:
                action = partial(fail, outage.node_id, rollout.component)
                operations.scheduler.at(outage.ended_at, action)

        operations.on_outage.append(plan)
