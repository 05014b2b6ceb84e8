"""How nodes leave service and come back, and what Slurm is told about it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from random import Random

from fleetgauge.data_samples.simulator.casualties import Casualties
from fleetgauge.data_samples.simulator.causes import VAGUE_ALARMS, draw_key
from fleetgauge.data_samples.simulator.clock import HOUR, MINUTE
from fleetgauge.data_samples.simulator.faults import Fault
from fleetgauge.data_samples.simulator.hazard import Hazard
from fleetgauge.data_samples.simulator.history import History, Install, Outage, Reason
from fleetgauge.data_samples.simulator.maintenance import Maintenance, Rollout
from fleetgauge.data_samples.simulator.scheduler import Scheduler

# SlurmdTimeout, and up to a third more until the next ping.
TIME_TO_NOTICE_S = (300, 400)
# The health check runs in every epilog, and this often on an idle node.
HEALTH_CHECK_INTERVAL_S = 5 * MINUTE
CLEAR_ALARM_SHARE = 0.7
DIAGNOSED_SHARE = 0.9
RESET_S = 2 * MINUTE
# How often a rollout that drains nothing looks for idle nodes.
IDLE_POLL_S = 6 * HOUR
_ROOT, _SLURM = "root(0)", "slurm(450)"


class Operations:
    """Habits act through what is public here."""

    def __init__(self, rng: Random, history: History, scheduler: Scheduler, hazard: Hazard) -> None:
        self._rng, self.history, self.scheduler, self._hazard = rng, history, scheduler, hazard
        self.casualties = Casualties(rng, history, scheduler)
        self.on_outage: list[Callable[[Outage], None]] = []  # called as each begins
        self.amendments: list[Callable[[Fault], Fault]] = []  # to each fault that strikes
        self._nodes = history.cluster.nodes
        self._out_until = [0] * len(self._nodes)
        self._awaiting_repair = [0] * len(self._nodes)

    def plan(self, faults: Iterable[Fault], maintenance: Iterable[Maintenance]) -> None:
        for fault in faults:
            self.scheduler.at(fault.at, partial(self._strike_by_chance, fault))
        for work in maintenance:
            self.book(work)
        self.casualties.plan_silent_rollbacks()

    def book(self, work: Maintenance) -> None:
        self.scheduler.at(work.due_at, partial(self._drain_for, work))

    def is_up(self, node_id: int) -> bool:
        now = self.scheduler.now
        return self._nodes[node_id].in_service(now) and self._out_until[node_id] <= now

    def runs_candidate(self, node_id: int, rollout: Rollout) -> bool:
        return rollout in self._hazard.candidates[node_id]

    def switch_version(self, node_id: int, rollout: Rollout, outage: Outage | None = None) -> None:
        """From the baseline to the candidate, or back: in an outage of its own, or else now."""
        running = self._hazard.candidates[node_id]
        if rollout in running:
            running.remove(rollout)
        else:
            running.append(rollout)
        version = rollout.candidate if rollout in running else rollout.baseline
        times = (outage.started_at, outage.ended_at) if outage else (None, self.scheduler.now)
        self.history.installs.append(Install(node_id, rollout.component, version, *times))

    def drain(self, fault: Fault, alarm: str) -> None:
        """Take a node out for its fault once it is vacant, with no harm to its job."""
        node_id = fault.node_ids[0]
        self.scheduler.block([node_id])
        self._awaiting_repair[node_id] += 1
        self.scheduler.when_vacant(node_id, partial(self._check, fault, node_id, alarm, 0))

    def set_down(self, fault: Fault, text: str) -> None:
        """Slurm gives up on a vacant node at once."""
        self.scheduler.block(fault.node_ids)
        self._repair(fault, fault.node_ids[0], fault.at, Reason(fault.at, "DOWN*", _SLURM, text), 0)

    def _strike_by_chance(self, fault: Fault) -> None:
        is_spared = fault.node and not (
            self.is_up(fault.node_ids[0]) and self._hazard.keeps(self._rng, fault)
        )
        if not is_spared:
            self.strike(fault)

    def strike(self, fault: Fault) -> None:
        """Nothing happens if all its nodes are out already."""
        if fault.node_ids and not any(map(self.is_up, fault.node_ids)):
            return
        node_ids = [each for each in fault.node_ids if self._nodes[each].in_service(fault.at)]
        for amend in self.amendments:
            fault = amend(fault)
        self.history.faults.append(fault)
        noticed_at = fault.at + self._rng.randint(*TIME_TO_NOTICE_S)
        self.casualties.strike(fault, noticed_at)
        self.scheduler.block(node_ids)
        if fault.component == "switch":  # a reservation keeps jobs away, and leaves no node event
            for node_id in node_ids:
                self._take_out(Outage(node_id, fault.at, fault.at + fault.repair_s, (), fault))
        elif node_ids:
            self._report(fault, node_ids, noticed_at)

    def _report(self, fault: Fault, node_ids: Sequence[int], noticed_at: int) -> None:
        rng, cause = self._rng, fault.cause
        is_diagnosed = bool(cause.diagnosis) and rng.random() < DIAGNOSED_SHARE
        diagnosis_s = int(min(fault.repair_s, 6 * HOUR) * rng.uniform(0.1, 0.7)) * is_diagnosed
        if cause.kills_host:
            down = Reason(noticed_at, "DOWN*", _SLURM, "Not responding")
            for node_id in node_ids:
                self._repair(fault, node_id, fault.at, down, diagnosis_s)
            return
        is_clear = bool(cause.alarm) and rng.random() < CLEAR_ALARM_SHARE
        alarm = cause.alarm.format(gpu=fault.gpu) if is_clear else draw_key(rng, VAGUE_ALARMS)
        is_drained = rng.random() < cause.drain_share
        for node_id in node_ids:
            self._awaiting_repair[node_id] += 1
            check = partial(self._check, fault, node_id, alarm if is_drained else "", diagnosis_s)
            self.scheduler.when_vacant(node_id, check)

    def _check(self, fault: Fault, node_id: int, alarm: str, diagnosis_s: int) -> None:
        """The node is now vacant. With no alarm, a reset clears the fault."""
        now = self.scheduler.now
        self._awaiting_repair[node_id] -= 1
        if not alarm:
            self._take_out(Outage(node_id, now, now + RESET_S, (), fault))
            return
        delay_s = self._rng.randrange(HEALTH_CHECK_INTERVAL_S if now == fault.at else 20)
        self._repair(fault, node_id, now, Reason(now + delay_s, "DRAIN", _ROOT, alarm), diagnosis_s)

    def _repair(
        self, fault: Fault, node_id: int, started_at: int, first: Reason, diagnosis_s: int
    ) -> None:
        reasons = [first]
        if diagnosis_s:
            state = "DRAIN*" if fault.cause.kills_host else "DRAIN"
            reasons.append(Reason(first.at + diagnosis_s, state, _ROOT, fault.diagnosis))
        self._take_out(Outage(node_id, started_at, first.at + fault.repair_s, reasons, fault))

    def _drain_for(self, work: Maintenance) -> None:
        now, node_id, rollout = self.scheduler.now, work.node_id, work.rollout
        if not self._nodes[node_id].in_service(now):
            return
        if rollout and self.runs_candidate(node_id, rollout):  # since a repair
            return
        if rollout and rollout.waits_for_idle and self.scheduler.holders[node_id]:
            self.scheduler.at(now - now % IDLE_POLL_S + IDLE_POLL_S, partial(self._drain_for, work))
            return
        self.scheduler.block([node_id])
        self.scheduler.when_vacant(node_id, partial(self._maintain, work))

    def _maintain(self, work: Maintenance) -> None:
        now, node_id = self.scheduler.now, work.node_id
        if self._awaiting_repair[node_id] or self._out_until[node_id] > now:
            self.scheduler.unblock([node_id])
            self.scheduler.at(
                max(now, self._out_until[node_id]) + HOUR, partial(self._drain_for, work)
            )
            return
        reason = Reason(now, "DRAIN", _ROOT, work.description)
        outage = Outage(node_id, now, now + work.duration_s, [reason], work)
        self._take_out(outage)
        if work.rollout and not self.runs_candidate(node_id, work.rollout):
            self.switch_version(node_id, work.rollout, outage)

    def _take_out(self, outage: Outage) -> None:
        """The node is already blocked, and this lifts that block at the outage's end."""
        self.history.outages.append(outage)
        self._out_until[outage.node_id] = max(self._out_until[outage.node_id], outage.ended_at)
        self.scheduler.at(outage.ended_at, partial(self.scheduler.unblock, [outage.node_id]))
        for listener in self.on_outage:
            listener(outage)
