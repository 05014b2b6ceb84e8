"""The plain CSV tables: what a site keeps in its own systems."""

from collections.abc import Callable, Iterator, Sequence

from fleetgauge.data_samples.simulator import power
from fleetgauge.data_samples.simulator.clock import MINUTE, timestamp
from fleetgauge.data_samples.simulator.formats.megatron import megatron_runs
from fleetgauge.data_samples.simulator.maintenance import ROLLOUTS, Maintenance
from fleetgauge.data_samples.simulator.operator_log import draw_operator_log
from fleetgauge.data_samples.simulator.records import Records
from fleetgauge.data_samples.simulator.workload import LARGE_RUN_NODES

Rows = Iterator[tuple[object, ...]]

LARGEST_TICKET_DELAY_S = 2 * MINUTE


def lines(name: str, fleet: Sequence[Records]) -> Iterator[str]:
    header, rows = TABLES[name]
    yield f"cluster,{header}"
    for records in fleet:
        for row in rows(records):
            yield ",".join((records.history.cluster.name, *map(_cell, row)))


def _cell(value: object) -> str:
    text = "" if value is None else str(value)
    return f'"{text}"' if "," in text else text


def _inventory(records: Records) -> Rows:
    platform = records.history.cluster.platform
    for node in records.history.cluster.nodes:
        rack = node.rack
        yield (
            *(node.name, platform.gpus_per_node, platform.name),
            *(rack.name if platform.rack_is_domain else "", rack.name, rack.switch, rack.pod),
            *(rack.building, rack.manufacturer),
            *(timestamp(rack.in_service_from), timestamp(node.in_service_to)),
            power.cooling_of(platform, rack),
        )


def _registered_jobs(records: Records) -> Rows:
    """A launcher's register of large and recurring runs, which adds what Slurm doesn't know."""
    for attempt in records.history.attempts:
        run = attempt.submission.run
        if run.node_count >= LARGE_RUN_NODES or attempt in records.routines:
            yield (
                attempt.submission.job_id,
                *(timestamp(attempt.started_at), timestamp(attempt.ended_at)),
                *(attempt.recorded_state, attempt.gpus, run.run_id, run.workload),
            )


def _tickets(records: Records) -> Rows:
    """Opened by the network's and the storage's monitoring, a little late."""
    history, rng = records.history, records.stream("tickets")
    for fault in history.faults:
        if fault.component in ("switch", "filesystem"):
            opened_at = fault.at + rng.randrange(LARGEST_TICKET_DELAY_S)
            yield (
                fault.place if fault.component == "switch" else "",
                fault.place if fault.component == "filesystem" else "",
                timestamp(min(opened_at, history.ends_at - 1)),
                timestamp(history.if_past(fault.at + fault.repair_s)),
                fault.diagnosis,
            )


def _operator_log(records: Records) -> Rows:
    for entry in draw_operator_log(records.stream("operator log"), records.history):
        yield (
            *(timestamp(entry.occurred_at), entry.fault.diagnosis),
            *(entry.attempt.submission.job_id, entry.fault.node),
            timestamp(entry.recovered_at and records.history.if_past(entry.recovered_at)),
        )


def _training_events(records: Records) -> Rows:
    logged_elsewhere = megatron_runs(records)
    for training in (each for each in records.trainings if each not in logged_elsewhere):
        for each in (event for event in training.events if event.event != "watchdog_timeout"):
            # The last rank writes them, by its own clock.
            error_s = records.clock_errors_s[each.attempt.node_ids[-1]]
            started_at, ended_at = each.started_at + error_s, each.ended_at
            if (
                started_at >= 0
                and (ended_at or each.started_at) + error_s < records.history.ends_at
            ):
                yield (
                    *(each.attempt.submission.job_id, each.event),
                    *(timestamp(started_at), timestamp(ended_at and ended_at + error_s)),
                    *(each.step, each.steps, each.replicas),
                )


def _routine_steps(records: Records) -> Rows:
    rng = records.stream("missing routines")
    for routine in records.routines.values():
        if rng.random() >= records.missing_logs:
            for each in routine.events:
                yield (
                    *(each.attempt.submission.job_id, each.event),
                    *(timestamp(each.started_at), timestamp(each.ended_at), each.step, each.steps),
                )


def _firmware(records: Records) -> Rows:
    history = records.history
    for node in history.cluster.nodes:
        delivered_at = timestamp(node.rack.in_service_from)
        for rollout in ROLLOUTS:
            yield node.name, rollout.component, rollout.baseline, "", delivered_at
    for outage in history.outages:
        work, node = outage.origin, history.cluster.nodes[outage.node_id]
        if isinstance(work, Maintenance) and work.rollout and outage.ended_at < history.ends_at:
            yield (
                *(node.name, work.rollout.component, work.rollout.candidate),
                *(timestamp(outage.started_at), timestamp(outage.ended_at)),
            )


def _repairs(records: Records) -> Rows:
    history = records.history
    for repair in records.repairs:
        is_swap, fault = repair.outcome == "replaced", repair.fault
        yield (
            *(fault.node, fault.cause.part, timestamp(repair.repaired_at)),
            *((repair.serial_out, repair.serial_in) if is_swap else ("", "")),
            fault.diagnosis,
            timestamp(repair.validated_at and history.if_past(repair.validated_at)),
            timestamp(history.if_past(repair.released_at)),
            *(repair.supplier, f"RMA-{repair.serial_out[-8:]}" if is_swap else "", repair.outcome),
        )


TABLES: dict[str, tuple[str, Callable[[Records], Rows]]] = {
    "inventory.csv": (
        "node,gpus,platform,domain,rack,switch,pod,building,manufacturer,"
        "in_service_from,in_service_to,cooling",
        _inventory,
    ),
    "jobs.csv": ("job_id,started_at,ended_at,state,gpus,run_id,workload", _registered_jobs),
    "faults.csv": ("switch,filesystem,started_at,ended_at,description", _tickets),
    "interruptions.csv": ("occurred_at,cause,job_id,node,recovered_at", _operator_log),
    "training_events.csv": (
        "job_id,event,started_at,ended_at,step,steps,replicas",
        _training_events,
    ),
    "routine_steps.csv": ("job_id,event,started_at,ended_at,step,steps", _routine_steps),
    "firmware.csv": ("node,component,version,started_at,installed_at", _firmware),
    "repairs.csv": (
        "node,part,repaired_at,serial_out,serial_in,reason,validated_at,released_at,"
        "supplier,rma,outcome",
        _repairs,
    ),
}
