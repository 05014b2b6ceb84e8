"""What users submit, and how it would end on hardware that never failed."""

from dataclasses import dataclass, replace
from itertools import accumulate, count
from random import Random

from fleetgauge.data_samples.simulator.causes import draw_key
from fleetgauge.data_samples.simulator.clock import HOUR, MINUTE
from fleetgauge.data_samples.simulator.fleet import Cluster

LONGEST_JOB_S = 48 * HOUR
CHECKPOINT_INTERVAL_S = 30 * MINUTE
LARGE_RUN_NODES = 8
USER_COUNT = 60
ACCOUNTS = ("foundation", "alignment", "multimodal", "applied")
STATE_WEIGHTS = {
    "COMPLETED": 71,
    "FAILED": 10,
    "CANCELLED": 8,
    "TIMEOUT": 5,
    "PREEMPTED": 5,
    "OUT_OF_MEMORY": 1,
}
# Of the runs of a cluster's two largest sizes.
LOGGED_RUN_SHARE = 0.3
# Of those that are logged.
RECOVERY_WEIGHTS = {"restart": 2, "rollback": 1, "replica": 1}
# Giant jobs hold at most this share of their cluster.
GIANT_SHARE = 0.8
PRETRAINING = "flagship"


@dataclass(frozen=True, slots=True)
class Run:
    run_id: str
    name: str
    user: str
    account: str
    workload: str
    node_count: int
    is_logged: bool  # it writes training events
    recovery: str


@dataclass(frozen=True, slots=True)
class Submission:
    """A request for one attempt."""

    run: Run
    job_id: int
    attempt: int
    submitted_at: int
    work_left_s: int


class Workload:
    """The users of one cluster. With `giant_nodes`, they keep as many such runs going as fit.

    With `is_pretraining` the giant is one run that never ends, and each of its jobs runs to the
    time limit.
    """

    def __init__(
        self,
        rng: Random,
        cluster: Cluster,
        first_job_id: int,
        giant_nodes: int,
        is_pretraining: bool,
    ) -> None:
        self._rng = rng
        node_count = len(cluster.nodes)
        self._cluster_name = cluster.name
        self._job_ids = count(first_job_id)
        self._giant_nodes = giant_nodes
        self._giants: set[Run] = set()
        self._giant_count = giant_nodes and max(1, int(node_count * GIANT_SHARE / giant_nodes))
        spare_nodes = node_count - self._giant_count * giant_nodes
        # Powers of two up to an eighth of the cluster: most jobs are small, most hours are not.
        self._sizes = [2**power for power in range(max(1, spare_nodes // 8).bit_length())]
        self._cumulative_size_weights = list(accumulate(size**-0.3 for size in self._sizes))
        self.pretraining: Run | None = None
        if is_pretraining:
            names = (f"{cluster.name}-{PRETRAINING}", PRETRAINING, "user001", ACCOUNTS[0])
            self.pretraining = Run(*names, "pretraining", giant_nodes, True, "restart")

    @property
    def lacks_a_giant(self) -> bool:
        return len(self._giants) < self._giant_count

    def submit(self, now: int) -> Submission:
        job_id = next(self._job_ids)
        if self.lacks_a_giant and self.pretraining:
            self._giants.add(self.pretraining)
            return Submission(self.pretraining, job_id, 1, now, LONGEST_JOB_S)
        if self.lacks_a_giant:
            run = self._draw_run(job_id, self._giant_nodes)
            self._giants.add(run)
        else:
            (size,) = self._rng.choices(self._sizes, cum_weights=self._cumulative_size_weights)
            run = self._draw_run(job_id, size)
        median_hours = 14 if run.node_count >= LARGE_RUN_NODES else 5
        work_s = 10 * MINUTE + int(median_hours * HOUR * self._rng.lognormvariate(0, 0.9))
        return Submission(run, job_id, 1, now, min(work_s, LONGEST_JOB_S))

    def draw_ending(self, submission: Submission) -> tuple[str, int]:
        """The state that an attempt ends in, and after how many seconds, if no fault comes."""
        if submission.run is self.pretraining:
            return "TIMEOUT", LONGEST_JOB_S
        state = draw_key(self._rng, STATE_WEIGHTS)
        work_s = submission.work_left_s
        if state == "COMPLETED":
            return state, work_s
        if state == "TIMEOUT":
            return state, max(HOUR, work_s - work_s % HOUR)
        # A user's bug tends to show early.
        share = self._rng.random() ** (3 if state in ("FAILED", "OUT_OF_MEMORY") else 1)
        return state, max(MINUTE, int(work_s * share))

    def resume(self, stopped: Submission, state: str, worked_s: int, now: int) -> Submission:
        """The run's next attempt, from its last checkpoint."""
        saved_s = worked_s - worked_s % CHECKPOINT_INTERVAL_S
        work_left_s = max(10 * MINUTE, stopped.work_left_s - saved_s)
        if state not in ("NODE_FAIL", "REQUEUED", "PREEMPTED"):  # its owner submits it again
            return Submission(stopped.run, next(self._job_ids), 1, now, work_left_s)
        return replace(
            stopped, attempt=stopped.attempt + 1, submitted_at=now, work_left_s=work_left_s
        )

    def finish(self, run: Run) -> None:
        self._giants.discard(run)

    def _draw_run(self, job_id: int, node_count: int) -> Run:
        rng = self._rng
        is_large = node_count >= LARGE_RUN_NODES
        workload = rng.choice(
            ("pretraining", "pretraining", "rl") if is_large else ("finetuning", "evaluation", "rl")
        )
        user = rng.randint(1, USER_COUNT)
        is_among_largest = is_large and 2 * node_count >= self._sizes[-1]
        is_logged = is_among_largest and rng.random() < LOGGED_RUN_SHARE
        return Run(
            run_id=f"{self._cluster_name}-run{job_id}",
            name=f"{workload}-{job_id}",
            user=f"user{user:03}",
            account=ACCOUNTS[user % len(ACCOUNTS)],
            workload=workload,
            node_count=node_count,
            is_logged=is_logged,
            recovery=draw_key(rng, RECOVERY_WEIGHTS) if is_logged else "restart",
        )
