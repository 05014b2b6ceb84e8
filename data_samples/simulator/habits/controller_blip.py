"""Slurm's controller loses sight of every node for some minutes, and kills all their jobs."""

from functools import partial

from fleetgauge.data_samples.simulator.causes import Cause
from fleetgauge.data_samples.simulator.clock import MINUTE
from fleetgauge.data_samples.simulator.faults import Fault
from fleetgauge.data_samples.simulator.fleet import GB200
from fleetgauge.data_samples.simulator.habits.habit import Habit
from fleetgauge.data_samples.simulator.operations import Operations

DOWN_S = 10 * MINUTE
BLIP = Cause("blip", "network", 1, "management network outage", kills_host=True)


class ControllerBlip(Habit):
    name = "controller-blip"
    platforms = (GB200,)
    # In less, its interruptions would be most of the fleet's.
    least_days = 56
    least_gpus = 4096

    def act(self, operations: Operations) -> None:
        cluster, at = self.scenario.cluster, self.moment_between(0.1, 0.8)
        place, node_ids = f"{cluster.name}-slurmctld", range(len(cluster.nodes))
        fault = Fault(at, BLIP, "controller", place, node_ids, DOWN_S, habit=self.name)
        operations.scheduler.at(at, partial(operations.strike, fault))
        self.note(at)
