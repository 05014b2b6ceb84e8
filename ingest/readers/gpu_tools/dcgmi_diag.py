"""`dcgmi diag -j` of DCGM 3 and 4: a result per test and GPU."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.gpu_tools import clock
from fleetgauge.ingest.readers.gpu_tools.markers import is_no_value
from fleetgauge.ingest.tables.diagnostics import TABLE as DIAGNOSTICS
from fleetgauge.ingest.tables.gpu_sightings import TABLE as SIGHTINGS
from fleetgauge.ingest.text.content import Head
from fleetgauge.ingest.text.json_stream import json_values

_ROOT_3, _ROOT_4 = "DCGM GPU Diagnostic", "DCGM Diagnostic"
_STATUSES = {"skipped": "skip", "not run": "skip", "not_run": "skip", "warning": "warn"}

# By their numbers in dcgm_errors.h. The Deployment tests check the set-up, but also read the
# GPU's own record of memory errors and of the recovery that it needs.
_HARDWARE_ERRORS = {*range(4, 10), 80, 81, 83, 84, 85, 101, 118, 120, *range(125, 129), 131, 132}
_HARDWARE_WORDS = re.compile(r"remap|retire|inforom|sram|\bxid|fallen off", re.IGNORECASE)
# The other tests fail on these when they can't run: permissions, libraries, modes and parameters.
_SETUP_ERRORS = {18, *range(21, 27), 28, 29, 47, 48, 55, 60, 68, 72, 73, 78, 82, 89, 90, 91, 96}
_SETUP_ERRORS |= {108, 117, 124}

Json = dict[str, Any]


def _detect(head: Head, options: ReadOptions) -> bool:
    return head.is_json and re.search(r'"DCGM (GPU )?Diagnostic"\s*:', head.text) is not None


def _read(reading: Reading) -> Iterator[Rows]:
    clock.require_node(reading)
    at = reading.assumed_time()
    results: list[Json] = []
    sightings: list[Json] = []
    for item in json_values(reading, numbers_as_text=True):
        try:
            for run in item.value.get("iterations") or [item.value]:
                results += [{"source_line": item.line, **row} for row in _results(run)]
                sightings += [{"source_line": item.line, **row} for row in _sightings(run)]
        except (AttributeError, KeyError, TypeError, ValueError):
            cause = "it is not shaped like the output of `dcgmi diag -j`; export it again"
            raise reading.refuse(cause, item.line) from None
    yield reading.records(DIAGNOSTICS, (row | {"started_at": at} for row in results))
    seen = reading.records(SIGHTINGS, (row | {"observed_at": at} for row in sightings))
    yield replace(seen, is_by_product=True)


def _root(run: Json) -> Json:
    return dict(run[_ROOT_3] if _ROOT_3 in run else run[_ROOT_4])


def _results(run: Json) -> Iterator[Json]:
    root = _root(run)
    if error := root.get("runtime_error") or run.get("runtime_error"):
        yield {"test": "run", "status": "error", "message": error}
    for category in root.get("test_categories") or []:
        for test in category.get("tests") or []:
            named = {"category": category.get("category"), "test": test.get("name")}
            rows = [
                named | _outcome(result, named) | {"gpu": gpu}
                for result in test.get("results") or []
                for gpu in _gpus(result)
            ]
            yield from rows
            # A test can fail as a whole, with no GPU to blame.
            if summary := test.get("test_summary"):
                whole = named | _outcome(summary, named)
                is_news = whole["status"] in {"fail", "warn"} - {row["status"] for row in rows}
                if is_news or not rows:
                    yield whole


def _gpus(result: Json) -> list[str | None]:
    if result.get("entity_group", "GPU") != "GPU":
        return [None]
    listed = result.get("entity_id", result.get("gpu_id", result.get("gpu_ids")))
    return [*re.findall("[0-9]+", str(listed))] or [None]


def _outcome(result: Json, named: Json) -> Json:
    status = str(result.get("status") or "").lower()
    status = _STATUSES.get(status, status)
    warnings = result.get("warnings") or []
    warnings = [
        warning if isinstance(warning, dict) else {"warning": warning}
        for warning in (warnings if isinstance(warnings, list) else [warnings])
    ]
    message = " ".join(str(warning.get("warning", "")) for warning in warnings)
    codes = sorted({int(warning["error_id"]) for warning in warnings if "error_id" in warning})
    if named["category"] == "Deployment":
        is_hardware = bool(
            _HARDWARE_ERRORS.intersection(codes)
            or _HARDWARE_WORDS.search(f"{named['test']} {message}")
        )
    else:
        is_hardware = not codes or not _SETUP_ERRORS.issuperset(codes)
    return {
        "status": status,
        "failure_kind": ("hardware" if is_hardware else "setup") if status == "fail" else None,
        "error_codes": ",".join(map(str, codes)),
        "message": message,
    }


def _sightings(run: Json) -> Iterator[Json]:
    described = _root(run) | run | (run.get("metadata") or {})
    serials = dict(described.get("GPU Device Serials") or {})
    for group in run.get("entity_groups") or []:
        if group.get("entity_group") == "GPU":
            serials |= {gpu["entity_id"]: gpu.get("serial_num") for gpu in group["entities"]}
    for gpu, serial in serials.items():
        if serial and not is_no_value(serial) and not serial.startswith("<<<"):
            yield {"gpu": gpu, "serial": serial}
    if driver := described.get("Driver Version Detected"):
        yield {"driver_version": driver}


READER = Reader("dcgmi-diag", _detect, _read)
