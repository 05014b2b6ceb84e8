"""What a run ran on. The log has no count of GPUs, and its name for the system is free text."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from fleetgauge.ingest.reader import Reading
from fleetgauge.ingest.readers.mlperf.entries import Run

# The GPUs that come in one form only, with four to a node.
_PLATFORMS = {"GB200": "gb200-nvl72", "GB300": "gb300-nvl72"}
_TRAY_GPUS = 4
_GPU = re.compile(r"(?<![A-Z])(G?[ABH][1-3]00|MI\d{3}X)(?![0-9])")
_TIMES = re.compile(r"([0-9]{1,6}) ?x", re.IGNORECASE)
_GPUS_IN_NAME = re.compile(r"ngpu([0-9]{1,7})(?![0-9])|(?<![a-z0-9])([0-9]{1,7})gpus?(?![a-z])")


@dataclass(frozen=True)
class System:
    nodes: int | None
    gpus: int | None
    platform: str | None
    gpus_assumption: str | None
    platform_assumption: str | None


def system_of(reading: Reading, run: Run) -> System:
    stated = run.text("submission_platform") or ""
    # Results are published as SYSTEM/BENCHMARK/result_N.txt.
    parts = PurePath(reading.name).parts
    name = "/".join(parts[-3:] if parts and parts[-1].startswith("result_") else parts[-1:])
    gpu, platform_assumption = _gpu(stated, name)
    # "8x" could count nodes or GPUs. It is nodes if it matches the cache clears, one per node.
    cleared = sum(entry.key == "cache_clear" for entry in run.entries)
    times = _TIMES.match(stated)
    nodes = cleared if times and int(times[1]) == cleared else None
    gpus, gpus_assumption = _gpus(nodes, gpu, name.lower())
    options = reading.options
    if options.nodes and options.gpus_per_node:
        nodes, gpus, gpus_assumption = options.nodes, options.nodes * options.gpus_per_node, None
    platform = gpu and _PLATFORMS.get(gpu, gpu.lower())
    return System(nodes, gpus, platform, gpus_assumption, platform_assumption)


def _gpu(stated: str, name: str) -> tuple[str | None, str | None]:
    logged, named = (_GPU.findall(_TIMES.sub(" ", text).upper()) for text in (stated, name))
    if len(set(named)) != 1 or named[0] in logged:
        return (logged[0] if logged else None), None
    said = f"the log itself says {logged[0]}" if logged else "the log names none"
    return named[0], f"its GPU is taken as {named[0]}, after the file's name; {said}"


def _gpus(nodes: int | None, gpu: str | None, name: str) -> tuple[int | None, str | None]:
    found = _GPUS_IN_NAME.search(name)
    named = int(found[1] or found[2]) or None if found else None
    in_trays = nodes * _TRAY_GPUS if nodes and gpu in _PLATFORMS else None
    if named and in_trays and named != in_trays:
        return None, f"it has {named:,} GPUs by the file's name, but {in_trays:,} by its nodes"
    if in_trays:
        trays = f"its {in_trays:,} GPUs are taken as {nodes:,} nodes of {_TRAY_GPUS}"
        return in_trays, None if named else trays
    if named:
        return named, f"its {named:,} GPUs are taken from the file's name"
    return None, "it does not say how many GPUs it ran on"
