"""A node's link drops again and again, and stops job after job until somebody drains the node."""

from functools import partial

from fleetgauge.data_samples.simulator.causes import Cause
from fleetgauge.data_samples.simulator.clock import DAY, HOUR, MINUTE, arrivals
from fleetgauge.data_samples.simulator.faults import Fault, draw_repair_s
from fleetgauge.data_samples.simulator.habits.habit import Habit
from fleetgauge.data_samples.simulator.history import LinkDrop
from fleetgauge.data_samples.simulator.operations import Operations

NODE_DAYS_PER_LINK = 40_000
DROPS = (10, 40)
DOWN_S = (90, 5 * MINUTE)
UP_S = (5 * MINUTE, HOUR)
# People notice once it has stopped this many jobs, or else after its last drop.
STOPS_TO_NOTICE = 3
FLAPPING = Cause(
    "flapping", "network", 1, "IB link flapping", 4, part="transceiver", hang_share=0.7
)


class FlappingLinks(Habit):
    name = "flapping-links"

    def act(self, operations: Operations) -> None:
        rng, cluster, days = self.rng, self.scenario.cluster, self.scenario.days
        expected = len(cluster.nodes) * days / NODE_DAYS_PER_LINK
        for at in arrivals(rng, expected, 0, days * DAY):
            node_id, port = rng.randrange(len(cluster.nodes)), rng.randrange(4)
            name, repair_s = cluster.nodes[node_id].name, draw_repair_s(rng, FLAPPING)
            fault = Fault(at, FLAPPING, "node", name, (node_id,), repair_s, port, self.name)
            operations.scheduler.at(at, partial(self._begin, operations, fault))

    def _begin(self, operations: Operations, fault: Fault) -> None:
        if operations.is_up(fault.node_ids[0]):
            operations.history.faults.append(fault)
            self.note(fault.at, fault.node_ids[0])
            self._drop(operations, fault, self.rng.randint(*DROPS), STOPS_TO_NOTICE)

    def _drop(self, operations: Operations, fault: Fault, drops_left: int, stops_left: int) -> None:
        scheduler, node_id = operations.scheduler, fault.node_ids[0]
        down_s, job = self.rng.randint(*DOWN_S), scheduler.holders[node_id]
        # A job on one node doesn't use the link.
        interrupts = job is not None and len(job.node_ids) > 1 and not job.stop
        if operations.is_up(node_id):
            operations.history.link_drops.append(LinkDrop(fault, scheduler.now, down_s, interrupts))
        if interrupts:
            operations.casualties.strike(fault, scheduler.now)
        if drops_left > 1 and stops_left > interrupts:
            again = partial(self._drop, operations, fault, drops_left - 1, stops_left - interrupts)
            scheduler.at(scheduler.now + down_s + self.rng.randint(*UP_S), again)
        else:
            operations.drain(fault, fault.diagnosis)
