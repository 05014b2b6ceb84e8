"""The files of a simulated fleet, each as its name and its lines. A new format is listed here."""

from collections.abc import Iterable, Iterator, Sequence

from fleetgauge.data_samples.simulator.formats import (
    checks,
    kernel_log,
    megatron,
    plain_tables,
    redfish,
    setups,
    slurm,
    snapshots,
)
from fleetgauge.data_samples.simulator.health import backend, links, memory, power, probes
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
        name: plain_tables.lines(name, fleet) for name in plain_tables.names(fleet)
    }
    if links.is_watched(fleet):
        files["nvlink.csv"] = links.lines(fleet)
    files["validations.csv"] = checks.validation_lines(fleet)
    if probes.is_probed(fleet):
        files["link_probes.csv"] = probes.lines(fleet)
    for records in fleet:
        folder = records.history.cluster.name
        files |= {f"{folder}/{name}": lines for name, lines in _cluster_exports(records)}
    if power.is_watched(fleet):
        files["power.csv"] = power.lines(fleet)
    files["training_setups.csv"] = setups.lines(fleet)
    if backend.is_flapping(fleet):
        files["link_events.csv"] = backend.lines(fleet)
    files["memory.csv"] = memory.lines(fleet)
    return files


def _cluster_exports(records: Records) -> Iterator[tuple[str, Iterable[str]]]:
    if sweep := checks.sweep_lines(records):
        yield "nccl-pairs.txt", sweep
    for name, lines in _PER_CLUSTER.items():
        if name != "kernel.log" or any(records.has_logs):
            yield name, lines(records)
    if snapshots.unlisted(records):
        yield "nvidia-smi.txt", snapshots.lines(records)
    for job_id, log in megatron.logs(records).items():
        yield f"slurm-{job_id}.out", log


def bmc_exports(fleet: Sequence[Records]) -> dict[str, Iterable[str]]:
    return {
        f"{BMC_FOLDER}/{node}.json": [document]
        for records in fleet
        for node, document in redfish.documents(records)
    }
