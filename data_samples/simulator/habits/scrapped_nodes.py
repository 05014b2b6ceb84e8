"""Some nodes are beyond repair. They stay in the inventory, drained, with their tickets open."""

from dataclasses import replace

from fleetgauge.data_samples.simulator.faults import Fault
from fleetgauge.data_samples.simulator.habits.habit import Habit
from fleetgauge.data_samples.simulator.operations import Operations
from fleetgauge.data_samples.simulator.pace import FOREVER

# Of the faults that always drain a node, and call for a new part.
SCRAPPED_SHARE = 0.04


class ScrappedNodes(Habit):
    name = "scrapped-nodes"
    least_days = 28

    def act(self, operations: Operations) -> None:
        def scrap(fault: Fault) -> Fault:
            is_grave = fault.node and fault.cause.part and fault.cause.drain_share == 1
            if not is_grave or self.rng.random() >= SCRAPPED_SHARE:
                return fault
            fatal = replace(fault, repair_s=FOREVER)
            operations.history.tickets[fatal] = FOREVER
            self.note(fault.at, fault.node_ids[0])
            return fatal

        operations.amendments.append(scrap)
