"""One pre-training run holds most of a cluster throughout, and goes before all other jobs."""

from fleetgauge.data_samples.simulator.fleet import GB200
from fleetgauge.data_samples.simulator.habits.habit import Habit
from fleetgauge.data_samples.simulator.workload import PRETRAINING

LARGEST_SHARE = 0.85  # of the nodes that are there on the first day
NODES_MULTIPLE = 32


class PretrainingRun(Habit):
    name = "pretraining-run"
    platforms = (GB200,)
    least_gpus = 4096

    def suits(self) -> bool:
        return super().suits() and not self.scenario.job_gpus

    def arrange(self) -> None:
        cluster = self.scenario.cluster
        room = sum(node.in_service(0) for node in cluster.nodes) * LARGEST_SHARE
        self.scenario.pretraining_nodes = nodes = int(room // NODES_MULTIPLE) * NODES_MULTIPLE
        gpus = nodes * cluster.platform.gpus_per_node
        self.note(0, run_id=f"{cluster.name}-{PRETRAINING}", gpus=gpus)
