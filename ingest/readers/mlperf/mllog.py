"""The result of an MLPerf Training run, or a job's output that has such lines among others."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.mlperf.entries import MARKER, Entry, Run, read_runs
from fleetgauge.ingest.readers.mlperf.steps import Steps, steps_of
from fleetgauge.ingest.readers.mlperf.system import system_of
from fleetgauge.ingest.readers.training import text_log
from fleetgauge.ingest.readers.training.job_ids import given_job_id
from fleetgauge.ingest.tables.training_events import TABLE as EVENTS
from fleetgauge.ingest.tables.training_setups import TABLE as SETUPS
from fleetgauge.ingest.text.content import Head

Record = dict[str, object]

_ENTRY = re.compile(rf"{MARKER} *\{{")
# The benchmarks that train every weight of a dense model on every token.
_PARAMETERS = {"llama31_405b": 405e9, "llama31_8b": 8e9, "gpt3": 175e9}


def _detect(head: Head, options: ReadOptions) -> bool:
    if head.is_json or not _ENTRY.search(head.text):
        return False
    return not text_log.READER.detect(head, options)


def _read(reading: Reading) -> Iterator[Rows]:
    runs, events = read_runs(reading)
    if not runs and not events:
        raise reading.refuse(f"it has no whole {MARKER} line")
    setups = []
    for run in runs:
        system, steps = system_of(reading, run), steps_of(run)
        shared = {"job_id": _job_id(reading, run), "recorded_by": "mllog"}
        events += [row | shared | {"gpus": system.gpus} for row in _events(run, steps)]
        setups.append(_setup(run) | shared | asdict(system))
        if system.gpus_assumption:
            way = "to state them, ingest it with --nodes and --gpus-per-node"
            reading.warn(f"{system.gpus_assumption}; {way}")
        if system.platform_assumption:
            way = "A training_setups table can state the platform"
            reading.warn(f"{system.platform_assumption}. {way}")
        if not steps:
            reading.warn("a run in it has no timed step or block, and so no throughput")
        if "run_stop" not in run.first:
            reading.warn("a run in it has no run_stop: it is still going, died, or was cut short")
    yield reading.records(EVENTS, events)
    if setups:
        yield Rows(SETUPS, reading.records(SETUPS, setups).query, is_by_product=True)


def _job_id(reading: Reading, run: Run) -> str:
    """A job id for the run. The file's name won't do: every system has a result_0.txt."""
    opening = run.first.get("init_start", run.entries[0])
    began = datetime.fromtimestamp(opening.at, UTC)
    parts = (
        run.text("submission_benchmark") or "mlperf",
        f"{began:%Y%m%dT%H%M%S}",
        run.count("seed"),
    )
    return given_job_id(reading) or "-".join(str(part) for part in parts if part)


def _events(run: Run, steps: list[Steps]) -> Iterator[Record]:
    def moment(event: str, entry: Entry) -> Record:
        return {"event": event, "source_line": entry.line, "started_at": _time(entry.at)}

    yield moment("job_start", _earliest(run))
    if start := run.first.get("run_start"):
        yield moment("training_start", start)
    batch, sequence = run.count("global_batch_size"), run.count("max_sequence_length")
    for each in steps:
        yield {
            "event": "step",
            "source_line": each.line,
            "started_at": _time(each.started_at),
            "ended_at": _time(each.ended_at),
            "step": each.step,
            "steps": each.count,
            "step_s": each.step_s,
            "tokens": batch and sequence and each.count * batch * sequence,
        }
    if stop := run.first.get("run_stop"):
        yield moment("job_end", stop) | {"detail": f"run_stop: {_status(run)}"}


def _setup(run: Run) -> Record:
    start, stop = run.first.get("run_start"), run.first.get("run_stop")
    benchmark = run.text("submission_benchmark")
    return {
        "source_line": run.entries[0].line,
        "valid_from": _time(_earliest(run).at),
        "model": benchmark,
        "parameters": _PARAMETERS.get(benchmark or ""),
        "precision": run.text("lowest_numerical_precision_in_linear")
        or run.text("lowest_numerical_precision_linear"),
        "global_batch": run.count("global_batch_size"),
        "sequence_length": run.count("max_sequence_length"),
        "timed_s": round(stop.at - start.at, 3) if start and stop else None,
        "status": _status(run),
    }


def _status(run: Run) -> str:
    stop = run.first.get("run_stop")
    return str(stop.metadata.get("status") or "unstated") if stop else "unfinished"


def _earliest(run: Run) -> Entry:
    return min(run.entries, key=lambda entry: entry.at)


def _time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()


READER = Reader("mllog", _detect, _read)
