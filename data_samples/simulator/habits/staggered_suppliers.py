"""The best supplier delivers first and the worst last, so each meets other dates and ages."""

from dataclasses import replace

from fleetgauge.data_samples.simulator.clock import timestamp
from fleetgauge.data_samples.simulator.fleet import GB300, RELATIVE_FAULT_RATES
from fleetgauge.data_samples.simulator.habits.habit import Habit


class StaggeredSuppliers(Habit):
    name = "staggered-suppliers"
    platforms = (GB300,)
    least_gpus = 1024

    def arrange(self) -> None:
        cluster = self.scenario.cluster
        in_turn = sorted(cluster.racks, key=lambda rack: RELATIVE_FAULT_RATES[rack.manufacturer])
        dates = sorted(rack.in_service_from for rack in cluster.racks)
        racks = {
            rack: replace(rack, in_service_from=at) for rack, at in zip(in_turn, dates, strict=True)
        }
        self.scenario.cluster = replace(
            cluster,
            racks=[racks[rack] for rack in cluster.racks],
            nodes=[replace(node, rack=racks[node.rack]) for node in cluster.nodes],
        )
        for maker in RELATIVE_FAULT_RATES:
            its = [rack.in_service_from for rack in racks.values() if rack.manufacturer == maker]
            self.note(min(its), manufacturer=maker, until=timestamp(max(its)))
