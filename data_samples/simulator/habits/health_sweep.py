"""A new health check finds many old faults within a day or two. None of them stops a job."""

from functools import partial

from fleetgauge.data_samples.simulator.causes import Cause
from fleetgauge.data_samples.simulator.faults import Fault, draw_repair_s
from fleetgauge.data_samples.simulator.fleet import H100
from fleetgauge.data_samples.simulator.habits.habit import Habit
from fleetgauge.data_samples.simulator.operations import Operations

NODE_SHARE = 0.02
NARROW_LINK = Cause("narrow_link", "host", 1, "PCIe link trained at x8", 6, part="riser")


class HealthSweep(Habit):
    name = "health-sweep"
    platforms = (H100,)
    least_days = 28
    least_gpus = 2048

    def act(self, operations: Operations) -> None:
        scheduler, nodes = operations.scheduler, self.scenario.cluster.nodes

        def find(node_id: int) -> None:
            at, repair_s = scheduler.now, draw_repair_s(self.rng, NARROW_LINK)
            name = nodes[node_id].name
            fault = Fault(at, NARROW_LINK, "node", name, (node_id,), repair_s, habit=self.name)
            if operations.is_up(node_id):
                operations.history.faults.append(fault)
                operations.drain(fault, f"NHC: {fault.diagnosis}")
                self.note(at, node_id)

        begins_at = self.moment_between(0.2, 0.45)
        for node_id in self.rng.sample(range(len(nodes)), round(len(nodes) * NODE_SHARE)):
            # The check runs between jobs.
            scheduler.at(begins_at, partial(scheduler.when_vacant, node_id, partial(find, node_id)))
