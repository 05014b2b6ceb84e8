"""The files of a simulated fleet, each as its name and its lines. A new format is listed here."""

from collections.abc import Iterable, Sequence

from fleetgauge.data_samples.simulator import backend, links, memory, power, probes
from fleetgauge.data_samples.simulator.formats import (
    checks,
    kernel_log,
    megatron,
    plain_tables,
    redfish,
    setups,
    slurm,
)
from fleetgauge.data_samples.simulator.records import Records

# Hidden, because `ingest DIR` would refuse these files: a Redfish export names no host.
BMC_FOLDER = ".redfish"

_PER_CLUSTER = {
    "sacct.psv": slurm.sacct_lines,
    "events.psv": slurm.event_lines,
    "topology.conf": slurm.topology_lines,
    "kernel.log": kernel_log.lines,
}


def exports(fleet: Sequence[Records]) -> dict[str, Iterable[str]]:
    files: dict[str, Iterable[str]] = {
        name: plain_tables.lines(name, fleet) for name in plain_tables.TABLES
    }
    if links.is_watched(fleet):
        files["nvlink.csv"] = links.lines(fleet)
    files["validations.csv"] = checks.validation_lines(fleet)
    if probes.is_probed(fleet):
        files["link_probes.csv"] = probes.lines(fleet)
    for records in fleet:
        if sweep := checks.sweep_lines(records):
            files[f"{records.history.cluster.name}/nccl-pairs.txt"] = sweep
        for name, lines in _PER_CLUSTER.items():
            if name != "kernel.log" or any(records.has_logs):
                files[f"{records.history.cluster.name}/{name}"] = lines(records)
        for job_id, log in megatron.logs(records).items():
            files[f"{records.history.cluster.name}/slurm-{job_id}.out"] = log
    if power.is_watched(fleet):
        files["power.csv"] = power.lines(fleet)
    files["training_setups.csv"] = setups.lines(fleet)
    if backend.is_flapping(fleet):
        files["link_events.csv"] = backend.lines(fleet)
    files["memory.csv"] = memory.lines(fleet)
    return files


def bmc_exports(fleet: Sequence[Records]) -> dict[str, Iterable[str]]:
    return {
        f"{BMC_FOLDER}/{node}.json": [document]
        for records in fleet
        for node, document in redfish.documents(records)
    }
