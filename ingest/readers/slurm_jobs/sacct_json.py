"""`sacct --json` from Slurm 21.08 on, which is also what slurmrestd gives for /slurmdb jobs."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.slurm_jobs.attempts import Records, as_jobs
from fleetgauge.ingest.tables.jobs import STATES
from fleetgauge.ingest.text.content import Head
from fleetgauge.ingest.text.json_stream import JsonValue, json_values

_NAMES = (
    *("cluster", "jobid", "jobidraw", "jobname", "user", "account", "partition", "qos", "state"),
    *("exitcode", "submit", "start", "end", "elapsedraw", "suspended", "timelimitraw", "nnodes"),
    *("nodelist", "alloctres", "failednode", "restarts"),
)
_NOTES = ("source_line", "text", "problem", "remark")
# Older releases write "unset" and "unlimited" as the largest 32-bit numbers.
_NO_VALUE = 0xFFFFFFFE
_SHOWN_CHARACTERS = 2_000


def _detect(head: Head, options: ReadOptions) -> bool:
    if not head.is_json or not re.search(r'"jobs"\s*:\s*\[', head.text):
        return False
    is_empty = re.search(r'"jobs"\s*:\s*\[\s*\]', head.text) is not None
    if is_empty:
        return re.search(r"slurmdbd|dbv0\.0|sacct", head.text) is not None
    return all(key in head.text for key in ('"job_id"', '"submission"', '"current"'))


def _read(reading: Reading) -> Iterator[Rows]:
    # A file on one line has one line number, so rows are told apart by their position.
    columns = [*_NOTES, *_NAMES]
    rows = ([record.get(name) for name in columns] for record in _records(reading))
    loaded = reading.load([*_NOTES, *(f"c_{name}" for name in _NAMES)], rows)
    relation = f"(select * replace (rowid as source_line) from {loaded})"
    jobs = as_jobs(reading, Records(relation, frozenset(_NAMES)), "sacct")
    yield Rows(
        jobs.table,
        f"select jobs.* replace (loaded.source_line as source_line) from ({jobs.query}) as jobs "
        f"join {loaded} as loaded on loaded.rowid = jobs.source_line",
    )


def _records(reading: Reading) -> Iterator[dict[str, object]]:
    for item in json_values(reading, ("jobs",)):
        try:
            records = list(_job_and_steps(item))
        except (TypeError, ValueError, AttributeError):
            problem = "it is not a job as `sacct --json` writes one"
            records = [{"problem": problem, "text": item.text[:_SHOWN_CHARACTERS]}]
        yield from (record | {"source_line": item.line} for record in records)


def _job_and_steps(item: JsonValue) -> Iterator[dict[str, object]]:
    job = item.value
    state = _state(_at(job, "state", "current"))
    canceller = job.get("kill_request_user")
    exit_code = _exit_code(job)
    shared = {"cluster": job.get("cluster"), "jobid": _job_id(job)}
    yield {
        **shared,
        **_times(job),
        "jobidraw": _number(job, "job_id"),
        "jobname": job.get("name"),
        "user": job.get("user") or _at(job, "association", "user"),
        **{name: job.get(name) for name in ("account", "partition", "qos")},
        "state": f"{state} by {canceller}" if state == "CANCELLED" and canceller else state,
        # 22.05 writes success for every job.
        "exitcode": None if exit_code == "0:0" and state != "COMPLETED" else exit_code,
        "submit": _number(job, "time", "submission"),
        "suspended": f"0:{_number(job, 'time', 'suspended') or 0}",
        "timelimitraw": _number(job, "time", "limit") or None,
        "nnodes": _number(job, "allocation_nodes"),
        "nodelist": job.get("nodes"),
        "alloctres": ",".join(map(_resource, _at(job, "tres", "allocated") or [])),
        "failednode": job.get("failed_node"),
        "restarts": _number(job, "restart_cnt"),
    }
    for position, step in enumerate(job.get("steps") or []):
        name = "extern" if _at(step, "step", "name") == "extern" else position
        ending = {"state": _state(step.get("state")), "exitcode": _exit_code(step)}
        if ending != {"state": "COMPLETED", "exitcode": "0:0"}:
            yield shared | _times(step) | ending | {"jobid": f"{shared['jobid']}.{name}"}


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _number(value: Any, *keys: str) -> int | None:
    """A bare number, or from 23.02 on `{set, infinite, number}`."""
    found = _at(value, *keys)
    if isinstance(found, dict):
        found = found.get("number") if found.get("set") and not found.get("infinite") else None
    if isinstance(found, float) and not found.is_integer():
        raise ValueError(found)
    return None if found is None or int(found) >= _NO_VALUE else int(found)


def _times(record: Any) -> dict[str, object]:
    keys = {"start": "start", "end": "end", "elapsedraw": "elapsed"}
    return {name: _number(record, "time", key) for name, key in keys.items()}


def _state(current: Any) -> str | None:
    """The state as sacct prints it.

    From 23.11 on the JSON has a list of a state and flags, and sacct prints some flags in place of
    the state.
    """
    words = [current] if isinstance(current, str) else list(current or [])
    ranked = [word for word in ("RESIZING", "REQUEUED", "REVOKED") if word in words]
    if "NODE_FAIL" in words or "PREEMPTED" in words:
        ranked = []
    return next(iter([*ranked, *(word for word in words if word in STATES), *words]), None)


def _exit_code(record: Any) -> str | None:
    code = record.get("exit_code")
    status = _number(code, "return_code")
    signal = _number(code, "signal", "id") or _number(code, "signal", "signal_id")
    return None if status is None and not signal else f"{max(status or 0, 0)}:{signal or 0}"


def _resource(tres: Any) -> str:
    name = "/".join(filter(None, (tres.get("type"), tres.get("name"))))
    return f"{name}={tres.get('count')}"


def _job_id(job: Any) -> str:
    """The id as sacct prints it, so that an attempt's JSON and text records match."""
    if array := _number(job, "array", "job_id"):
        if tasks := _at(job, "array", "task"):
            return f"{array}_[{_task_ranges(tasks)}]"
        if (task := _number(job, "array", "task_id")) is not None:
            return f"{array}_{task}"
    if leader := _number(job, "het", "job_id"):
        return f"{leader}+{_number(job, 'het', 'job_offset') or 0}"
    return str(int(_number(job, "job_id") or ""))


def _task_ranges(tasks: str) -> str:
    """Waiting tasks may come as a mask, in which `0x1D` is 0,2-4."""
    if not tasks.startswith("0x"):
        return tasks
    spans, first = [], 0
    for bit, run in groupby(reversed(f"{int(tasks, 16):b}")):
        last = first + len(list(run)) - 1
        if bit == "1":
            spans.append(f"{first}-{last}" if last > first else str(first))
        first = last + 1
    return ",".join(spans)


READER = Reader("sacct-json", _detect, _read)
