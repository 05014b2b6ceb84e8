"""The checks that a site runs on its nodes, the faults they catch, and the nodes they miss."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from fleetgauge.data_samples.simulator.clock import DAY, HOUR, MINUTE
from fleetgauge.data_samples.simulator.faults import Fault
from fleetgauge.data_samples.simulator.history import History, Outage
from fleetgauge.data_samples.simulator.repairs import Repair

DIAGNOSTIC_DAYS = 21
RACK_TEST_DAYS = 45
FORGOTTEN_SHARE = 0.005  # of nodes, which the periodic diagnostic never reaches
CATCH_SHARE = 0.5  # of the faults that took out an idle node
PRE_JOB_NODES = 32
PRE_JOB_DAYS = 4  # only the last are kept
BURN_IN_TFLOPS = {"h100-nvl8": 660, "gb200-nvl72": 1500, "gb300-nvl72": 1600}
ESCAPE_S = 72 * HOUR


@dataclass(frozen=True, slots=True)
class Check:
    test: str
    level: str
    node_ids: Sequence[int]
    at: int
    passed: bool = True
    tflops: float | None = None


class Validations:
    def __init__(self, rng: Random, history: History, repairs: Sequence[Repair]) -> None:
        self._rng, self._history = rng, history
        self._outages: dict[int, list[Outage]] = defaultdict(list)
        for outage in history.outages:
            self._outages[outage.node_id].append(outage)
        count = len(history.cluster.nodes)
        self.forgotten = set(rng.sample(range(count), round(count * FORGOTTEN_SHARE)))
        drawn = [*self._diagnostics(), *self._burn_ins(repairs), *self._wider_tests()]
        self.checks = sorted(drawn, key=lambda check: check.at)

    def is_up(self, node_id: int, start: int, end: int) -> bool:
        """With an hour to spare, as the records of an outage are less exact than it is."""
        node = self._history.cluster.nodes[node_id]
        outages = self._outages.get(node_id, ())
        is_out = any(o.started_at - HOUR < end and start < o.ended_at + HOUR for o in outages)
        return node.in_service(start) and node.in_service(end) and not is_out

    def escapes(self) -> dict[str, int]:
        """By test, the faults that took a node out soon after its latest run passed."""
        runs: dict[str, dict[int, list[Check]]] = defaultdict(lambda: defaultdict(list))
        for check in self.checks:
            for node_id in check.node_ids:
                runs[check.test][node_id].append(check)
        counts = dict.fromkeys(sorted(runs), 0)
        for outage, fault in self._own_outages():
            for test, by_node in runs.items():
                checks = by_node.get(outage.node_id, [])
                if before := bisect_right(checks, fault.at, key=lambda check: check.at):
                    last = checks[before - 1]
                    counts[test] += last.passed and fault.at - last.at <= ESCAPE_S
        return counts

    def _own_outages(self) -> Iterator[tuple[Outage, Fault]]:
        for outage in self._history.outages:
            if isinstance(outage.origin, Fault) and outage.origin.node:
                yield outage, outage.origin

    def _diagnostics(self) -> Iterator[Check]:
        history, rng = self._history, self._rng
        for node_id in range(len(history.cluster.nodes)):
            if node_id in self.forgotten:
                continue
            at = rng.randrange(DIAGNOSTIC_DAYS * DAY)
            while at < history.ends_at:
                if self.is_up(node_id, at, at):
                    yield Check("diagnostic", "node", [node_id], at)
                    at += (DIAGNOSTIC_DAYS - 1) * DAY
                at += DAY
        victims = history.victims()
        for outage, fault in self._own_outages():
            is_idle = outage.reasons and fault not in victims and fault.at > MINUTE
            if is_idle and outage.node_id not in self.forgotten and rng.random() < CATCH_SHARE:
                yield Check("diagnostic", "node", [outage.node_id], fault.at - MINUTE, False)
                if (back_at := outage.ended_at + MINUTE) < history.ends_at:
                    yield Check("diagnostic", "node", [outage.node_id], back_at)

    def _burn_ins(self, repairs: Sequence[Repair]) -> Iterator[Check]:
        cluster = self._history.cluster
        times = [
            (node_id, rack.in_service_from - 12 * HOUR)
            for rack in cluster.racks
            for node_id in rack.node_ids
            if rack.in_service_from > 0 and node_id not in self.forgotten
        ]
        times += [
            (repair.fault.node_ids[0], repair.validated_at)
            for repair in repairs
            if repair.validated_at and repair.validated_at < self._history.ends_at
        ]
        for node_id, at in times:
            tflops = BURN_IN_TFLOPS[cluster.platform.name] * self._rng.gauss(1, 0.012)
            yield Check("burn-in", "node", [node_id], at, tflops=round(tflops, 1))

    def _wider_tests(self) -> Iterator[Check]:
        history = self._history
        for rack in history.cluster.racks:
            first_at = max(rack.in_service_from, self._rng.randrange(RACK_TEST_DAYS * DAY))
            for at in range(first_at, history.ends_at, RACK_TEST_DAYS * DAY):
                if up := [node_id for node_id in rack.node_ids if self.is_up(node_id, at, at)]:
                    yield Check("rack-fabric", "rack", up, at)
        for attempt in history.attempts:
            is_recent = attempt.started_at >= history.ends_at - PRE_JOB_DAYS * DAY
            if is_recent and len(attempt.node_ids) >= PRE_JOB_NODES:
                yield Check("pre-job", "multi_rack", sorted(attempt.node_ids), attempt.started_at)
