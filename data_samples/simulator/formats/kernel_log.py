"""A cluster's syslog as a central collector keeps it: faults, and the noise that they hide in."""

from collections.abc import Iterator, Sequence
from math import exp, log
from operator import itemgetter
from random import Random
from uuid import NAMESPACE_OID, uuid5

from fleetgauge.data_samples.simulator.clock import DAY, HOUR, MINUTE, arrivals, timestamp
from fleetgauge.data_samples.simulator.faults import Fault
from fleetgauge.data_samples.simulator.formats import kernel_messages as messages
from fleetgauge.data_samples.simulator.formats.kernel_messages import Script
from fleetgauge.data_samples.simulator.history import Attempt, Interruption
from fleetgauge.data_samples.simulator.maintenance import Maintenance
from fleetgauge.data_samples.simulator.records import Records

GPU_HOURS_PER_HARMLESS_ERROR = 50_000
CHATTER_INTERVAL_S = 7 * DAY
STORM_LINES = (50, 2_000)
STORM_S = 12 * MINUTE
USER_XID_SHARE = 0.15
USER_STORM_SHARE = 0.05
KILLED_PROCESS_SHARE = 0.1
INJECTION_SHARE = 0.1

# When, on which node and GPU, and what.
Burst = tuple[int, int, int, Script]


def lines(records: Records) -> Iterator[str]:
    history = records.history
    rng, victims = records.stream("kernel log"), history.victims()
    bursts = [
        *(
            b
            for fault in history.faults
            for b in _fault(rng, records, fault, victims.get(fault, ()))
        ),
        *(b for attempt in history.attempts for b in _ordinary_ending(rng, attempt)),
        *_link_drops(records),
        *_harmless_errors(rng, records),
        *_routine(rng, records),
    ]
    stamped = [line for burst in bursts for line in _render(records, burst)]
    for at, text in sorted(stamped, key=itemgetter(0)):
        if 0 <= at < history.ends_at:
            yield f"{timestamp(at, '+0000')} {text}"


def _fault(
    rng: Random, records: Records, fault: Fault, victims: Sequence[Interruption]
) -> Iterator[Burst]:
    cluster, cause = records.history.cluster, fault.cause.name
    is_rack_scale = cluster.platform.rack_is_domain
    script = (messages.RACK_SCALE_FAULTS if is_rack_scale else messages.FAULTS).get(cause, ())
    if cause in messages.STORMS:
        script += _storm(rng, messages.STORMS[cause], STORM_S)
    if cause == "off_bus" and not is_rack_scale:
        script += messages.LOST_GPU_ECHO
    if cause == "link_down":
        script += ((fault.repair_s, messages.CARRIER_GAINED),)
    for node_id in fault.node_ids:
        yield fault.at, node_id, fault.gpu, script
    for victim in victims:
        held = victim.attempt.node_ids
        if not fault.node_ids:
            yield victim.began_at, held[0], 0, script
        elif cause == "nvlink" and is_rack_scale:
            for node_id in cluster.nodes[fault.node_ids[0]].rack.node_ids:
                if node_id not in fault.node_ids and node_id in held:
                    yield fault.at + rng.randrange(2), node_id, fault.gpu, messages.LINK_VICTIM


def _link_drops(records: Records) -> Iterator[Burst]:
    for drop in records.history.link_drops:
        script = (*messages.FAULTS["link_down"], (drop.down_s, messages.CARRIER_GAINED))
        yield drop.at, drop.fault.node_ids[0], drop.fault.gpu, script


def _storm(rng: Random, line: str, lasts_s: int) -> Script:
    count = int(exp(rng.uniform(*map(log, STORM_LINES))))
    return tuple((index * lasts_s // count, line) for index in range(count))


def _ordinary_ending(rng: Random, attempt: Attempt) -> Iterator[Burst]:
    """Decoys: Xids at the end of a job that no fault touched."""
    if attempt.stop or attempt.ended_at is None or attempt.state == "COMPLETED":
        return
    script: Script = ()
    if attempt.state == "OUT_OF_MEMORY":
        script = messages.OUT_OF_MEMORY
    elif attempt.state == "FAILED" and rng.random() < USER_XID_SHARE:
        script = rng.choice(messages.USER_BUGS)
        if rng.random() < USER_STORM_SHARE:
            script += _storm(rng, messages.USER_STORM, 10)
    elif attempt.state != "FAILED" and rng.random() < KILLED_PROCESS_SHARE:
        script = messages.KILLED_PROCESS
    if script:
        yield attempt.ended_at - rng.randint(10, 50), rng.choice(attempt.node_ids), 0, script


def _harmless_errors(rng: Random, records: Records) -> Iterator[Burst]:
    history, platform = records.history, records.history.cluster.platform
    expected = history.cluster.gpus * history.ends_at / HOUR / GPU_HOURS_PER_HARMLESS_ERROR
    for at in arrivals(rng, expected, 0, history.ends_at):
        node_id = rng.randrange(len(history.cluster.nodes))
        script = rng.choice(messages.HARMLESS[platform.rack_is_domain])
        yield at, node_id, rng.randrange(platform.gpus_per_node), script


def _routine(rng: Random, records: Records) -> Iterator[Burst]:
    """Boots and chatter, which show that a node was watched, and tests during maintenance."""
    history = records.history
    boot, chatter = ((0, messages.BOOT),), ((0, messages.CHATTER),)
    for node_id, node in enumerate(history.cluster.nodes):
        first_at = max(0, node.rack.in_service_from) + rng.randint(5 * MINUTE, HOUR)
        yield first_at, node_id, 0, chatter
        next_at = first_at + rng.randrange(CHATTER_INTERVAL_S)
        for at in range(next_at, history.ends_at, CHATTER_INTERVAL_S):
            yield at, node_id, 0, chatter
    for outage in history.outages:
        work = outage.origin
        if outage.reasons and not (isinstance(work, Fault) and work.component == "controller"):
            yield outage.ended_at - 3 * MINUTE, outage.node_id, 0, boot
        is_odd_job = isinstance(work, Maintenance) and not work.rollout
        if (
            is_odd_job
            and history.cluster.platform.rack_is_domain
            and rng.random() < INJECTION_SHARE
        ):
            yield outage.started_at + 20 * MINUTE, outage.node_id, 0, messages.INJECTED


def _render(records: Records, burst: Burst) -> Iterator[tuple[int, str]]:
    at, node_id, gpu, script = burst
    cluster = records.history.cluster
    node = cluster.nodes[node_id]
    if not (script and records.has_logs[node_id] and node.in_service(at)):
        return
    name, fields = node.name, {"gpu": str(gpu)}
    if any("{xid}" in line for _, line in script):
        pci = pci_address(cluster.platform.rack_is_domain, gpu)
        serial = records.parts.serial(name, "gpu", gpu, at)
        fields |= {"pci": pci, "serial": serial, "uuid": str(uuid5(NAMESPACE_OID, serial))}
        fields |= {"xid": f"kernel: NVRM: Xid (PCI:{pci}):", "link": f"{at % 18:02}"}
        fields["who"] = f"pid={2000 + at % 30_000}, name=python, "
        script = (*((0, line) for line in messages.IDENTITY), *script)
    for delay_s, line in script:
        yield at + delay_s + records.clock_errors_s[node_id], f"{name} {line.format_map(fields)}"


def pci_address(is_rack_scale: bool, gpu: int) -> str:
    if is_rack_scale:
        return f"{('0008', '0009', '0018', '0019')[gpu]}:01:00"
    return f"0000:{('18', '2a', '3a', '5d', '9a', 'ab', 'ba', 'db')[gpu]}:00"
