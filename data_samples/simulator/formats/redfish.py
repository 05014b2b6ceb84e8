"""The event logs of the BMCs that have something to tell, as Redfish serves them."""

import json
from collections.abc import Iterator

from fleetgauge.data_samples.simulator.clock import DAY, arrivals, timestamp
from fleetgauge.data_samples.simulator.health import power
from fleetgauge.data_samples.simulator.records import Records

NODE_DAYS_PER_WARNING = 40_000
LARGEST_CLOCK_ERROR_S = 90

# Severity, MessageId and Message, by the cause's name.
_FAULTS = {
    "psu": ("Critical", "Power.1.0.LossOfInputPower", "Power supply 'PSU_1' has lost its input."),
    "overheating": (
        "Critical",
        "Environmental.1.0.TemperatureAboveUpperFatalThreshold",
        "Temperature 'GPU_TEMP' reading of 96 degrees (C) is above the 95 upper fatal threshold.",
    ),
    "leak": (
        "Critical",
        "Environmental.1.1.LeakDetectedCritical",
        "Leak detector 'Chassis_0_LeakDetector_0' reports a critical level leak.",
    ),
}
# Decoys: the node runs on.
_WARNINGS = (
    ("Warning", "", "FAN_1 warning low threshold assert. Reading=1500.0 Threshold=2500.0."),
    ("Warning", "Power.1.0.PowerSupplyWarning", "Power supply 'PSU_2' has a warning condition."),
    ("Critical", "", "The server is online."),
)
# These come before an episode of throttling, by its kind.
_OMENS = {
    "psu": _WARNINGS[1],
    "fan": _WARNINGS[0],
    "coolant": ("Warning", "", "Coolant flow is below the lower caution threshold."),
}


def documents(records: Records) -> Iterator[tuple[str, str]]:
    """Each node's name, and its log."""
    history, rng = records.history, records.stream("bmc")
    nodes = history.cluster.nodes
    logs: dict[int, list[tuple[int, tuple[str, str, str]]]] = {}
    for fault in history.faults:
        if entry := _FAULTS.get(fault.cause.name):
            # One tray's detector is enough to shut a rack down.
            is_leak = fault.cause.name == "leak"
            for node_id in [rng.choice(fault.node_ids)] if is_leak else fault.node_ids:
                logs.setdefault(node_id, []).append((fault.at, entry))
    expected = len(nodes) * history.ends_at / DAY / NODE_DAYS_PER_WARNING
    for at in arrivals(rng, expected, 0, history.ends_at):
        logs.setdefault(rng.randrange(len(nodes)), []).append((at, rng.choice(_WARNINGS)))
    errors_s = {n: rng.randint(-LARGEST_CLOCK_ERROR_S, LARGEST_CLOCK_ERROR_S) for n in sorted(logs)}
    for node_id, at, kind in power.warnings(records):
        logs.setdefault(node_id, []).append((at, _OMENS[kind]))
    for node_id, entries in sorted(logs.items()):
        error_s = errors_s.get(node_id, 0)
        members = [
            {"Id": str(number), "Created": timestamp(at + error_s, "+00:00"), "Severity": severity}
            | ({"MessageId": message_id} if message_id else {})
            | {"Message": message}
            for number, (at, (severity, message_id, message)) in enumerate(sorted(entries), 1)
            if nodes[node_id].in_service(at) and 0 <= at + error_s < history.ends_at
        ]
        if members and records.has_logs[node_id]:
            log = {"@odata.type": "#LogEntryCollection.LogEntryCollection", "Members": members}
            yield nodes[node_id].name, json.dumps(log, indent=2)
