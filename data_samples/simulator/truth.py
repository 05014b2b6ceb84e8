"""The right answers, tallied from the simulation's state and not from its files."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fleetgauge.data_samples.simulator import faults, slow_truth
from fleetgauge.data_samples.simulator.clock import HOUR, timestamp
from fleetgauge.data_samples.simulator.fleet import RELATIVE_FAULT_RATES
from fleetgauge.data_samples.simulator.formats import checks
from fleetgauge.data_samples.simulator.habits import Habit
from fleetgauge.data_samples.simulator.hazard import Hazard
from fleetgauge.data_samples.simulator.health import backend, links, memory, power, probes
from fleetgauge.data_samples.simulator.history import History, Outage
from fleetgauge.data_samples.simulator.maintenance import Rollout
from fleetgauge.data_samples.simulator.records import Records
from fleetgauge.data_samples.simulator.slowdowns import setups

Entry = dict[str, object]


@dataclass(frozen=True)
class Outcome:
    """A cluster at the simulation's end."""

    history: History
    hazard: Hazard
    habits: Sequence[Habit]


def tally_truth(fleet: Sequence[Records], outcomes: Sequence[Outcome]) -> Entry:
    histories = [records.history for records in fleet]
    return {
        "simulated": True,
        "clusters": {history.cluster.name: _totals(history) for history in histories},
        "planted": _planted(outcomes),
        "habits": _habits(outcomes),
        "memory": memory.truth(fleet),
        "interruptions": [each for history in histories for each in _interruptions(history)],
        "faults": [each for history in histories for each in _faults(history)],
        "repairs": [each for records in fleet for each in _repairs(records)],
        "power": power.truth(fleet),
        "links": links.truth(fleet),
        "stragglers": list(slow_truth.stragglers(fleet)),
        "stutters": list(slow_truth.stutters(fleet)),
        "checks": checks.truth(fleet),
        "probes": probes.truth(fleet),
        "throughput": setups.truth(),
        "backend_flaps": backend.truth(fleet),
        "runs": [each for records in fleet for each in _runs(records)],
    }


def _incident(history: History, fault: faults.Fault) -> str:
    return f"{history.cluster.name}/{fault.place}/{timestamp(fault.at)}"


def _interruptions(history: History) -> Iterator[Entry]:
    for each in history.interruptions:
        recovered_at = each.recovered_at and history.if_past(each.recovered_at)
        yield {
            "cluster": history.cluster.name,
            "job_id": str(each.attempt.submission.job_id),
            "attempt": each.attempt.submission.attempt,
            "run_id": each.attempt.submission.run.run_id,
            "gpus": each.attempt.gpus,
            "began_at": timestamp(each.began_at),
            "occurred_at": timestamp(each.occurred_at),
            "recovered_at": timestamp(recovered_at) or None,
            "node": each.fault.node,
            "component": each.fault.component,
            "cause": each.fault.cause.name,
            "failure_class": each.fault.cause.failure_class,
            "manifestation": each.manifestation,
            "recovery": each.recovery,
            "incident": _incident(history, each.fault),
        }


def _habits(outcomes: Sequence[Outcome]) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = {}
    for outcome in outcomes:
        for habit in outcome.habits:
            cluster = {"cluster": outcome.history.cluster.name}
            found.setdefault(habit.name, []).extend(cluster | each for each in habit.truth)
    return dict(sorted(found.items()))


def _faults(history: History) -> Iterator[Entry]:
    outages: dict[object, list[Outage]] = {}
    for outage in history.outages:
        outages.setdefault(outage.origin, []).append(outage)
    for fault in history.faults:
        its_outages = outages.get(fault, [])
        back_at = max((each.ended_at for each in its_outages), default=history.ends_at)
        yield {
            "cluster": history.cluster.name,
            "component": fault.component,
            "place": fault.place,
            "started_at": timestamp(fault.at),
            "cause": fault.cause.name,
            "failure_class": fault.cause.failure_class,
            "incident": _incident(history, fault),
            "episode": _incident(history, fault.repeats or fault),
            "habit": fault.habit or None,
            "nodes_out": len(its_outages),
            "out_at": timestamp(min((each.started_at for each in its_outages), default=None))
            or None,
            "back_at": timestamp(history.if_past(back_at)) or None,
        }


def _repairs(records: Records) -> Iterator[Entry]:
    """With the start of the outage, which repairs.csv doesn't give."""
    for repair in records.repairs:
        yield {
            "incident": _incident(records.history, repair.fault),
            "node": repair.fault.node,
            "part": repair.fault.cause.part,
            "serial": repair.serial_out,
            "out_of_service_at": timestamp(repair.started_at),
            "repaired_at": timestamp(repair.repaired_at),
        }


def _runs(records: Records) -> Iterator[Entry]:
    for training in records.trainings:
        steps = [event for event in training.events if event.event == "step"]
        yield {
            "run_id": training.run.run_id,
            "recovery": training.run.recovery,
            "gpus": training.run.node_count * records.history.cluster.platform.gpus_per_node,
            "step_s": training.step_s,
            "kept_its_pace": all(event.step_s == training.step_s for event in steps),
            "time_in_steps_s": sum((event.ended_at or 0) - event.started_at for event in steps),
            "kept_steps": training.step,
            "lost_steps": training.lost_steps,
        }


def _planted(outcomes: Sequence[Outcome]) -> Entry:
    histories = [outcome.history for outcome in outcomes]
    rolled_out = {each.component for history in histories for each in history.installs}
    return {
        "manufacturer_relative_rates": RELATIVE_FAULT_RATES,
        "infant_mortality": {
            "excess": faults.INFANT_EXCESS,
            "decay_days": faults.INFANT_DECAY_DAYS,
        },
        "repeat_offenders": {
            "relative_rate": faults.REPEAT_OFFENDER_RELATIVE_RATE,
            "nodes": [
                history.cluster.nodes[node_id].name
                for history in histories
                for node_id in history.repeat_offenders
            ],
        },
        "firmware": [
            _rollout(rollout, outcomes)
            for rollout in histories[0].rollouts
            if rollout.component in rolled_out
        ],
    }


def _rollout(rollout: Rollout, outcomes: Sequence[Outcome]) -> Entry:
    component = rollout.component
    with_candidate = sum(each.hazard.with_candidate[component] for each in outcomes)
    with_baseline = sum(each.hazard.with_baseline[component] for each in outcomes)
    reached = {
        (history.cluster.name, install.node_id)
        for history in (each.history for each in outcomes)
        for install in history.installs
        if install.component == component and install.at < history.ends_at
    }
    return {
        "component": component,
        "baseline": rollout.baseline,
        "candidate": rollout.candidate,
        "rate_ratio": rollout.rate_ratio,
        "failure_classes": rollout.failure_classes,
        "node_fault_ratio": round(with_candidate / with_baseline, 3) if with_baseline else None,
        "nodes_reached": len(reached),
    }


def _totals(history: History) -> Entry:
    gpus_per_node = history.cluster.platform.gpus_per_node
    by_class = Counter(each.fault.cause.failure_class for each in history.interruptions)
    return {
        "allocated_gpu_hours": _allocated_gpu_s(history) / HOUR,
        "installed_gpu_hours": _installed_node_s(history) * gpus_per_node / HOUR,
        "down_gpu_hours": _down_node_s(history) * gpus_per_node / HOUR,
        "interruptions": by_class.total(),
        "by_class": dict(sorted(by_class.items())),
    }


def _allocated_gpu_s(history: History) -> int:
    return sum(
        attempt.gpus * ((attempt.ended_at or history.ends_at) - attempt.started_at)
        for attempt in history.attempts
    )


def _installed_node_s(history: History) -> int:
    return sum(
        (node.in_service_to or history.ends_at) - max(0, node.rack.in_service_from)
        for node in history.cluster.nodes
    )


def _down_node_s(history: History) -> int:
    """A rack's outage can overlap a node's own, and that time counts once."""
    counted_until = [0] * len(history.cluster.nodes)
    down_s = 0
    for outage in history.outages:  # in order of start
        node_id = outage.node_id
        leaves_at = history.cluster.nodes[node_id].in_service_to or history.ends_at
        ended_at = min(outage.ended_at, leaves_at)
        down_s += max(0, ended_at - max(outage.started_at, counted_until[node_id]))
        counted_until[node_id] = max(counted_until[node_id], ended_at)
    return down_s
