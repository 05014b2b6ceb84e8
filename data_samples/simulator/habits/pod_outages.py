"""A pod loses its power, and all its racks go down together."""

from functools import partial

from fleetgauge.data_samples.simulator.causes import Cause
from fleetgauge.data_samples.simulator.clock import DAY, arrivals
from fleetgauge.data_samples.simulator.faults import SHARED_REPAIR_SIGMA, Fault, draw_repair_s
from fleetgauge.data_samples.simulator.fleet import H100
from fleetgauge.data_samples.simulator.habits.habit import Habit
from fleetgauge.data_samples.simulator.operations import Operations

POD_DAYS_PER_OUTAGE = 2_000
POD_POWER = Cause(
    "pod_power", "power", 1, "power outage: the pod's busway tripped", 4, kills_host=True
)


class PodOutages(Habit):
    name = "pod-outages"
    least_days = 28
    least_gpus = 4096

    def act(self, operations: Operations) -> None:
        rng, cluster, days = self.rng, self.scenario.cluster, self.scenario.days
        pods: dict[str, list[int]] = {}
        for rack in cluster.racks:
            pods.setdefault(rack.pod, []).extend(rack.node_ids)
        times = list(arrivals(rng, len(pods) * days / POD_DAYS_PER_OUTAGE, 0, days * DAY))
        if cluster.platform is H100 and not times:  # so that every fleet has one
            times = [self.moment_between(0, 1)]
        for at in times:
            pod, node_ids = rng.choice(list(pods.items()))
            repair_s = draw_repair_s(rng, POD_POWER, SHARED_REPAIR_SIGMA)
            fault = Fault(at, POD_POWER, "pod", pod, node_ids, repair_s, habit=self.name)
            operations.scheduler.at(at, partial(self._strike, operations, fault))

    def _strike(self, operations: Operations, fault: Fault) -> None:
        if nodes := sum(map(operations.is_up, fault.node_ids)):
            operations.strike(fault)
            self.note(fault.at, pod=fault.place, nodes=nodes)
