"""The event loop of one cluster, and its jobs. It knows nothing of why nodes come and go."""

from array import array
from collections.abc import Callable, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import count
from random import Random

from fleetgauge.data_samples.simulator.clock import DAY, HOUR, MINUTE
from fleetgauge.data_samples.simulator.history import Attempt, History, Interruption
from fleetgauge.data_samples.simulator.placement import IdleNodes
from fleetgauge.data_samples.simulator.workload import LONGEST_JOB_S, Run, Submission, Workload

Action = Callable[[], None]

# Users submit while demand is under a share of the usable nodes, drawn daily from this range.
DEMAND_RANGE = (0.87, 0.97)
DISPATCH_DELAY_S = (5, 2 * MINUTE)
RESTART_DELAY_S = (3 * MINUTE, 15 * MINUTE)
MASKED_FAILURE_SHARE = 0.05
# A node takes no new job this long before it retires, so that its last one has ended.
RETIREMENT_DRAIN_S = LONGEST_JOB_S + 6 * HOUR
# These come from outside the job, so they come even while it hangs.
_IMPOSED_ENDINGS = ("CANCELLED", "TIMEOUT", "PREEMPTED")


class Scheduler:
    """First come, first served, with backfill. Add events with `at`, then call `run` once."""

    def __init__(self, rng: Random, history: History, workload: Workload) -> None:
        cluster = history.cluster
        node_count = len(cluster.nodes)
        self.now = 0
        self.running: dict[Attempt, list[Action]] = {}  # each with what waits for its end
        self.holders: list[Attempt | None] = [None] * node_count
        self._rng = rng
        self._history = history
        self._workload = workload
        self._events: list[tuple[int, int, Action]] = []
        self._event_numbers = count()
        self._queue: list[Submission] = []
        self._awaiting_recovery: dict[str, Interruption] = {}
        self._pretraining: Attempt | None = None  # its latest
        self._demand_share = 0.0
        self._demanded_nodes = 0
        self._busy_nodes = 0
        self._idle = IdleNodes(cluster)
        # Reasons to keep jobs off a node can overlap. The first is that it is not yet in service.
        self._block_counts = [1] * node_count
        self._plan_calendar()

    def run(self) -> None:
        while self._events:
            self.now = self._events[0][0]
            # Finish the second first, or a job could start on a node that fails within it.
            while self._events and self._events[0][0] == self.now:
                heappop(self._events)[2]()
            self._start_what_fits()
            self._submit_to_meet_demand()

    def at(self, at: int, action: Action) -> None:
        if at < self._history.ends_at:
            heappush(self._events, (at, next(self._event_numbers), action))

    def when_vacant(self, node_id: int, action: Action) -> None:
        if holder := self.holders[node_id]:
            self.running[holder].append(action)
        else:
            action()

    def block(self, node_ids: Sequence[int]) -> None:
        for node_id in node_ids:
            if not self._block_counts[node_id] and self.holders[node_id] is None:
                self._idle.remove(node_id)
            self._block_counts[node_id] += 1

    def unblock(self, node_ids: Sequence[int]) -> None:
        for node_id in node_ids:
            self._block_counts[node_id] -= 1
            if not self._block_counts[node_id] and self.holders[node_id] is None:
                self._idle.add(node_id)

    def end(self, attempt: Attempt, state: str, failed_node: str = "") -> None:
        """Whatever comes first ends an attempt, and later calls do nothing."""
        if attempt.ended_at is not None:
            return
        attempt.state, attempt.ended_at, attempt.failed_node = state, self.now, failed_node
        attempt.is_failure_masked = state == "FAILED" and self._rng.random() < MASKED_FAILURE_SHARE
        for node_id in attempt.node_ids:
            self.holders[node_id] = None
            if not self._block_counts[node_id]:
                self._idle.add(node_id)
        self._busy_nodes -= len(attempt.node_ids)
        self._demanded_nodes -= len(attempt.node_ids)
        for action in self.running.pop(attempt):
            action()
        self._follow_up(attempt)

    def _follow_up(self, attempt: Attempt) -> None:
        run, stop = attempt.submission.run, attempt.stop
        if attempt.pauses and (attempt.pauses[-1].recovered_at or 0) > self.now:
            attempt.pauses[-1].recovered_at = None
        if stop:
            stop.occurred_at = self.now
            self._history.interruptions.append(stop)
            self._awaiting_recovery[run.run_id] = stop
        if stop or attempt.state == "PREEMPTED":
            worked_s = (stop.began_at if stop else self.now) - attempt.started_at
            resumed = self._workload.resume(attempt.submission, attempt.state, worked_s, self.now)
            self._enqueue(resumed, RESTART_DELAY_S)
        else:
            self._workload.finish(run)

    def _plan_calendar(self) -> None:
        cluster = self._history.cluster
        for midnight in range(0, self._history.ends_at, DAY):
            self.at(midnight, self._draw_demand)
        for rack in cluster.racks:
            self.at(max(0, rack.in_service_from), partial(self.unblock, rack.node_ids))
        for node_id, node in enumerate(cluster.nodes):
            if node.in_service_to is not None:
                drain_at = max(0, node.in_service_to - RETIREMENT_DRAIN_S)
                self.at(drain_at, partial(self.block, [node_id]))

    def _draw_demand(self) -> None:
        self._demand_share = self._rng.uniform(*DEMAND_RANGE)

    def _submit_to_meet_demand(self) -> None:
        wanted = self._demand_share * (self._busy_nodes + self._idle.count)
        while self._workload.lacks_a_giant or self._demanded_nodes < wanted:
            self._enqueue(self._workload.submit(self.now), DISPATCH_DELAY_S)

    def _enqueue(self, submission: Submission, delay_s: tuple[int, int]) -> None:
        self._demanded_nodes += submission.run.node_count
        self.at(self.now + self._rng.randint(*delay_s), lambda: self._queue.append(submission))

    def _start_what_fits(self) -> None:
        queue, self._queue = self._queue, []
        for submission in queue:
            if submission.run.node_count + self._kept_from(submission.run) <= self._idle.count:
                self._start(submission)
            else:
                self._queue.append(submission)

    def _kept_from(self, run: Run) -> int:
        """The nodes that are kept for the pre-training run while it is between attempts."""
        first = self._workload.pretraining
        is_waiting = self._pretraining is None or self._pretraining.ended_at is not None
        return first.node_count if first and is_waiting and run is not first else 0

    def _start(self, submission: Submission) -> None:
        node_ids = array("i", self._idle.take(submission.run.node_count))
        gpus = len(node_ids) * self._history.cluster.platform.gpus_per_node
        attempt = Attempt(submission, self.now, gpus, node_ids)
        self._history.attempts.append(attempt)
        self.running[attempt] = []
        if submission.run is self._workload.pretraining:
            self._pretraining = attempt
        for node_id in node_ids:
            self.holders[node_id] = attempt
        self._busy_nodes += len(node_ids)
        if stop := self._awaiting_recovery.pop(submission.run.run_id, None):
            stop.recovered_at = self.now
        state, duration_s = self._workload.draw_ending(submission)
        self.at(self.now + duration_s, partial(self._end_as_planned, attempt, state))

    def _end_as_planned(self, attempt: Attempt, state: str) -> None:
        paused_until = (attempt.pauses[-1].recovered_at or 0) if attempt.pauses else 0
        if state in _IMPOSED_ENDINGS or not (attempt.stop or paused_until > self.now):
            self.end(attempt, state)
        elif not attempt.stop:
            self.at(paused_until + 10 * MINUTE, partial(self._end_as_planned, attempt, state))
