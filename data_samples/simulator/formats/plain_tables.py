"""The plain CSV tables: what a site keeps in its own systems."""

from collections.abc import Callable, Iterator, Sequence

from fleetgauge.data_samples.simulator.clock import MINUTE, timestamp
from fleetgauge.data_samples.simulator.faults import Fault
from fleetgauge.data_samples.simulator.formats.megatron import megatron_runs
from fleetgauge.data_samples.simulator.health import power
from fleetgauge.data_samples.simulator.operator_log import draw_operator_log
from fleetgauge.data_samples.simulator.records import Records
from fleetgauge.data_samples.simulator.repairs import planned_swaps
from fleetgauge.data_samples.simulator.workload import LARGE_RUN_NODES

Rows = Iterator[tuple[object, ...]]

LARGEST_TICKET_DELAY_S = 2 * MINUTE


def names(fleet: Sequence[Records]) -> list[str]:
    return [
        name
        for name, (_, rows) in TABLES.items()
        if name not in _OPTIONAL or any(next(rows(records), None) for records in fleet)
    ]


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
    """A node that moved has a row for each rack."""
    platform = records.history.cluster.platform
    for node_id, node in enumerate(records.history.cluster.nodes):
        spells = [(node.rack.in_service_from, node.rack)]
        ends = [node.in_service_to]
        if move := records.history.moves.get(node_id):
            spells, ends = [*spells, move], [move[0], *ends]
        for (start, rack), end in zip(spells, ends, strict=True):
            yield (
                *(node.name, platform.gpus_per_node, platform.name),
                *(rack.name if platform.rack_is_domain else "", rack.name, rack.switch, rack.pod),
                *(rack.building, node.rack.manufacturer, timestamp(start), timestamp(end)),
                power.cooling_of(platform, node.rack),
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


def _node_tickets(records: Records) -> Rows:
    history = records.history
    for outage in history.outages:
        fault = outage.origin
        if isinstance(fault, Fault) and fault in history.tickets:
            opened_at = outage.reasons[0].at
            if opened_at < history.ends_at:
                closed_at = history.if_past(history.tickets[fault])
                yield fault.node, timestamp(opened_at), timestamp(closed_at), fault.diagnosis


def _changes(records: Records) -> Rows:
    for name, at in records.history.changes.items():
        yield name, timestamp(at), ""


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
    listed = {each.component: each for each in history.rollouts if each.is_listed}
    for node in history.cluster.nodes:
        delivered_at = timestamp(node.rack.in_service_from)
        for rollout in listed.values():
            yield node.name, rollout.component, rollout.baseline, "", delivered_at
    for each in history.installs:
        if each.component in listed and each.at < history.ends_at:
            yield (
                *(history.cluster.nodes[each.node_id].name, each.component, each.version),
                *(timestamp(each.started_at), timestamp(each.at)),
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
    for work, at in planned_swaps(history):
        node = history.cluster.nodes[work.node_id]
        serials = [records.parts.serial(node.name, work.part, 0, each) for each in (at - 1, at)]
        yield (
            *(node.name, work.part, timestamp(at), *serials, work.description, "", timestamp(at)),
            *(node.rack.manufacturer, f"RMA-{serials[0][-8:]}", "replaced"),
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
    "tickets.csv": ("node,started_at,ended_at,description", _node_tickets),
    "changes.csv": ("name,started_at,nodes", _changes),
}
# Only some habits give these any rows.
_OPTIONAL = ("tickets.csv", "changes.csv")
