"""`amd-smi metric`, `list`, `static` and `firmware` with `--json`, apart or in one file."""

import re
from collections.abc import Iterator
from typing import Any

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.gpu_tools.documents import Leaves, Record, Snapshot, document_rows
from fleetgauge.ingest.text.content import Head
from fleetgauge.ingest.text.json_stream import json_values

_START = re.compile(
    r'\s*(\{\s*"gpu_data"\s*:\s*)?\[\s*\{\s*("timestamp"\s*:\s*\d+\s*,\s*)?"gpu"\s*:'
)
_OWN_KEYS = re.compile(
    r'"(ecc|usage|power|temperature|clock|pcie|asic|bus|vbios|driver|board)"\s*:\s*\{'
    r'|"(bdf|fw_list|gpu_data)"\s*:'
)
# Every command prints these keys, so seeing one again doesn't start a new snapshot.
_IDENTITY = {"gpu", "timestamp"}


def _detect(head: Head, options: ReadOptions) -> bool:
    return bool(_START.match(head.text) and _OWN_KEYS.search(head.text[:8192]))


def _read(reading: Reading) -> Iterator[Rows]:
    return document_rows(reading, _records(reading))


def _records(reading: Reading) -> Iterator[Record]:
    gpus: dict[str, Leaves] = {}
    for line, entry in _entries(reading):
        if not isinstance(entry, dict) or not isinstance(entry.get("gpu"), str):
            problem = "the entry has no gpu number"
            yield {"source_line": line, "source_text": str(entry)[:200], "source_problem": problem}
            continue
        new = Leaves(line)
        for path, value in _leaves(entry):
            new.add(path, value)
        earlier = gpus.get(entry["gpu"])
        if earlier and (earlier.values.keys() & new.values.keys()) - _IDENTITY:
            yield from _snapshot(gpus)
            gpus = {}
        gpus.setdefault(entry["gpu"], new).values.update(new.values)
    yield from _snapshot(gpus)


def _entries(reading: Reading) -> Iterator[tuple[int, Any]]:
    for item in json_values(reading, numbers_as_text=True):
        wrapped = item.value.get("gpu_data") if isinstance(item.value, dict) else None
        for entry in wrapped if isinstance(wrapped, list) else [item.value]:
            yield item.line, entry


def _leaves(section: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in section.items():
        if isinstance(value, dict) and "value" in value:
            value = (
                f"{value['value']} {value.get('unit', '')}" if value["value"] != "N/A" else "N/A"
            )
        if isinstance(value, str):
            yield prefix + key, value.replace("\N{DEGREE SIGN}", "").strip()
        elif isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key}/")
        elif key == "fw_list" and isinstance(value, list):
            for part in value:
                if isinstance(part, dict) and isinstance(part.get("fw_version"), str):
                    yield f"{key}/{part.get('fw_id', part.get('fw_name'))}", part["fw_version"]


def _snapshot(gpus: dict[str, Leaves]) -> Iterator[Record]:
    """A partitioned GPU is listed once more for each further PCI function. Those are left out."""
    addresses = {n: gpu.values.get("bdf", gpu.values.get("bus/bdf")) for n, gpu in gpus.items()}
    whole = [
        gpus[n] for n, address in addresses.items() if not re.search(r"\.[1-7]$", address or "")
    ]
    shared = Leaves(0)
    # Without addresses, GPUs can't be told from partitions.
    if all(addresses.values()):
        shared.add("count", str(len(whole)))
    return Snapshot(shared, whole).records()


READER = Reader("amd-smi", _detect, _read)
