"""Pairs of servers change racks within their pod. They keep their names, makers and ages."""

from fleetgauge.data_samples.simulator.clock import HOUR
from fleetgauge.data_samples.simulator.fleet import H100, Rack
from fleetgauge.data_samples.simulator.habits.habit import Habit
from fleetgauge.data_samples.simulator.history import Outage
from fleetgauge.data_samples.simulator.maintenance import Maintenance
from fleetgauge.data_samples.simulator.operations import Operations

SHARE_OF_PODS = 0.3
MOVE_S = 3 * HOUR


class MovedNodes(Habit):
    name = "moved-nodes"
    platforms = (H100,)
    least_gpus = 2048

    def act(self, operations: Operations) -> None:
        cluster, history = self.scenario.cluster, operations.history
        bound_for: dict[Maintenance, Rack] = {}

        def arrive(outage: Outage) -> None:
            work, at = outage.origin, outage.ended_at
            if isinstance(work, Maintenance) and work in bound_for and at < history.ends_at:
                history.moves[work.node_id] = (at, bound_for[work])
                self.note(at, work.node_id, rack=bound_for[work].name)

        pods = list(cluster.node_ids_by_switch().values())  # each has one leaf switch
        for pod in self.rng.sample(pods, round(len(pods) * SHARE_OF_PODS)):
            staying = [each for each in pod if cluster.nodes[each].in_service_to is None]
            at, pair = self.moment_between(0.1, 0.9), staying[:1] + staying[-1:]
            for node_id, other in zip(pair, reversed(pair), strict=True):
                if (rack := cluster.nodes[other].rack) is not cluster.nodes[node_id].rack:
                    work = Maintenance(at, node_id, f"planned move to {rack.name}", MOVE_S)
                    bound_for[work] = rack
                    operations.book(work)
        operations.on_outage.append(arrive)
